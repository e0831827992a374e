package models

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/convert"
	"github.com/gloss/gloss/models/internal/onnxgraph"
	"github.com/gloss/gloss/models/internal/safetensors"
)

var ggufTypes = map[string]llama.Type{"q4_0": llama.Q4_0, "q8_0": llama.Q8_0}

// install makes the finished model, unless another process does so first.
func (s *Store) install(ctx context.Context, m source) error {
	if err := s.checkReachable(m); err != nil {
		return err
	}
	lock, err := s.lock(ctx, m)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := s.check(m); !errors.Is(err, errAbsent) {
		return err
	}

	work := s.workDir(m.id)
	if err := os.RemoveAll(work); err != nil { // left by a process that was killed
		return err
	}
	if err := os.MkdirAll(work, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	switch {
	case m.path != "":
		err = s.buildFromFolder(ctx, m, work)
	case m.inCatalogue():
		err = s.buildFromCatalogue(ctx, m, work)
	default:
		err = s.buildFromHub(ctx, m, work)
	}
	if err != nil {
		return err
	}
	if err := checkKind(m.role, modelPath(m.role, work)); err != nil {
		return err
	}
	if err := s.publish(m, work); err != nil {
		return err
	}
	return os.RemoveAll(s.incomingDir(m.id))
}

// newLock returns a model's lock, not yet held. Lock files are never deleted:
// two processes could then hold different files of one name.
func (s *Store) newLock(id string) (*flock.Flock, error) {
	dir := filepath.Join(s.Dir, ".locks")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("%w; set GLOSS_MODELS to a folder that you can write to", err)
	}
	return flock.New(filepath.Join(dir, id), flock.SetPermissions(0o644)), nil
}

func (s *Store) lock(ctx context.Context, m source) (*flock.Flock, error) {
	lock, err := s.newLock(m.id)
	if err != nil {
		return nil, err
	}
	held, err := lock.TryLock()
	if err == nil && !held {
		s.reporter(m, "waiting")(0, 0)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

func (s *Store) buildFromFolder(ctx context.Context, m source, work string) error {
	weights, err := safetensors.Files(m.path)
	if err != nil {
		return err
	}
	var size int64
	for _, name := range weights {
		info, err := os.Stat(filepath.Join(m.path, name))
		if err != nil {
			return err
		}
		size += info.Size()
	}
	if err := s.CheckDisk(convertedSize(m.quant, size)); err != nil {
		return err
	}
	return s.convert(ctx, m, m.path, work)
}

func (s *Store) buildFromCatalogue(ctx context.Context, m source, work string) error {
	incoming := s.incomingDir(m.id)
	if err := s.gather(ctx, m, m.pinned(), incoming, m.entry.Size); err != nil {
		return err
	}
	return s.convert(ctx, m, incoming, work)
}

// convert turns the safetensors folder src into the role's format.
func (s *Store) convert(ctx context.Context, m source, src, work string) error {
	report := s.reporter(m, "converting")
	if !m.role.takesGGUF() {
		report(0, 0)
		return onnxgraph.Convert(ctx, src, work, m.quant == "int8")
	}
	return convert.ToGGUF(ctx, src, modelPath(m.role, work), convert.Options{
		Name: m.id, Type: ggufTypes[m.quant], Template: m.entry.template(), OnProgress: report,
	})
}
