package models

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/native"
	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/chat"
)

// A Language is a loaded generator or reranker.
type Language struct {
	lm.Model
	Name    string
	Path    string
	Backend string // where it runs, for a person to read
	// Native is the model in this process, or nil for a server's.
	Native *llama.Model
}

// Close frees the model.
func (l *Language) Close() error {
	l.Native.Close()
	return nil
}

// Speed implements lm.Timed. A server's is not known.
func (l *Language) Speed() (lm.Speed, bool) {
	if l.Native == nil {
		return lm.Speed{}, false
	}
	return l.Native.Speed(), true
}

// SetLog sends llama.cpp's log, which is the whole process's, to w.
func SetLog(w io.Writer) { llama.SetLog(w) }

// OneModel reports whether the generator is also the reranker. One with an adapter is so
// only if no reranker is named.
func (s *Set) OneModel() bool {
	return s.config.Adapters[Reranker] == "" && (s.config.Specs[Reranker] == "" || s.config.Adapters[Generator] == "" && s.sameWeights())
}

func (s *Set) sameWeights() bool {
	if s.Spec(Reranker, true) == s.Spec(Generator, true) {
		return true
	}
	if len(s.served) > 0 {
		return false
	}
	generator, _ := s.Fingerprint(Generator, true)
	reranker, err := s.Fingerprint(Reranker, true)
	return err == nil && reranker == generator
}

// Language returns the generator or the reranker.
func (s *Set) Language(ctx context.Context, role Role) (*Language, error) {
	if s.OneModel() {
		role = Generator
	}
	base, err := s.base(ctx, role)
	if err != nil || s.config.Adapters[role] == "" {
		return base, err
	}
	return once(ctx, s, string(role)+" with its adapter", func() (*Language, error) { return s.adapt(ctx, role, base) })
}

// base returns a role's model without an adapter.
func (s *Set) base(ctx context.Context, role Role) (*Language, error) {
	if s.sameWeights() {
		role = Generator
	}
	if served := s.served[s.Spec(role, true)]; served != nil {
		return served, nil
	}
	if err := s.CheckMemory(); err != nil {
		return nil, err
	}
	return load(ctx, s, role, s.Spec(role, true), func(local Local) (*Language, error) {
		// Without the libraries, the plain kernels in the executable still answer.
		libDir, err := native.Dir(s.config.LibDir)
		if err != nil && !errors.Is(err, native.ErrNotFound) {
			return nil, err
		}
		m, err := llama.Load(ctx, local.Path, llama.Options{
			LibDir: libDir, Device: llama.Device(s.config.Device), Threads: s.config.Threads, Cells: s.cells(),
			StateDir: filepath.Join(s.config.Store.Dir, ".states"), StateKey: local.Fingerprint, NoDrafts: s.config.NoDrafts,
		})
		if err != nil {
			return nil, err
		}
		model, err := chat.New(m)
		if err != nil {
			m.Close()
			return nil, err
		}
		if notice := remark(m.Placement); notice != "" {
			progressOf(ctx)(Progress{Model: local.Name, Notice: local.Name + notice})
		}
		return &Language{Model: model, Name: local.Name, Path: local.Path, Backend: m.Placement.String(), Native: m}, nil
	})
}

// remark says where a model runs, unless that is simply the CPU's best backend.
func remark(p llama.Placement) string {
	switch {
	case p.GPU != "" || p.Why != "":
		return " runs on " + p.String()
	case p.CPU == llama.NoBackend && Encoders: // a build without them has its own notice
		return " runs on plain kernels, which are many times slower, since no backend library for this CPU was found (`make build` makes them)"
	}
	return ""
}

// cells is the size of a KV cache in tokens. Questions share their instructions, so
// each further one needs less than the first.
func (s *Set) cells() int {
	more := 1024 * max(s.config.Parallel-1, 0)
	if s.config.Profile == "edge" {
		return 3072 + more // its model's cells are almost three times as large
	}
	return 4096 + more
}
