package models

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A Store is a folder of models. Any number of goroutines and processes may
// share one. It is laid out as:
//
//	ID/           a finished model and its manifest; appears by one rename
//	incoming/ID/  the hub's original files, downloaded or copied in by hand
//	.work/ID/     a conversion under way
//	.locks/ID     held by whoever writes to the three above
type Store struct {
	Dir     string
	Offline bool // never use the network
	// OnProgress, if set, is called while Fetch works, at most about ten times
	// a second for a stage. The calls of one Fetch do not overlap.
	OnProgress func(Progress)
}

// Progress says how far a Fetch has come.
type Progress struct {
	Model string
	Stage string // waiting (for another process), verifying, downloading or converting
	// Done and Total count bytes. Total is 0 when it is unknown.
	Done, Total int64
	// Notice, if set, is something that the user should be told, and no progress.
	Notice string
}

// A Local is a model that is ready to load.
type Local struct {
	Name string
	Path string // a GGUF file or an ONNX folder
	// Fingerprint is the same on every machine and after a move, and differs
	// for other weights or another quantisation. For a hub name it rests on the
	// name, so only a name with a commit fixes the weights.
	Fingerprint string
	Entry       Entry // zero unless the model is from the catalogue
}

// DefaultDir returns $GLOSS_MODELS, or else gloss/models in the user's cache folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("GLOSS_MODELS"); dir != "" {
		return dir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for models: %w; set GLOSS_MODELS", err)
	}
	return filepath.Join(cache, "gloss", "models"), nil
}

// Fetch returns the model that spec names, downloading and converting it if
// need be. A spec is, in order of precedence, a catalogue name, a path (a GGUF
// file, an ONNX folder or a safetensors folder), or OWNER/REPO[@REVISION][:FILE.gguf].
//
// When the model is there, Fetch uses no network, writes nothing and hashes no
// whole weights. A cancelled download resumes on the next call.
func (s *Store) Fetch(ctx context.Context, role Role, spec string) (Local, error) {
	m, err := resolve(role, spec)
	if err != nil {
		return Local{}, err
	}
	local := Local{Name: m.name, Path: m.path, Fingerprint: m.fingerprint, Entry: m.entry}
	if m.id == "" {
		err = checkKind(role, m.path)
	} else {
		local.Path = modelPath(role, s.finishedDir(m.id))
		if err = s.check(m); errors.Is(err, errAbsent) {
			err = s.install(ctx, m)
		}
	}
	if err != nil {
		return Local{}, fmt.Errorf("%s %s: %w", role, m.name, err)
	}
	return local, nil
}

// Fingerprint returns what Fetch would give as Local.Fingerprint, and fetches
// nothing. For a catalogue or hub name the model need not be there.
func (s *Store) Fingerprint(role Role, spec string) (string, error) {
	m, err := resolve(role, spec)
	return m.fingerprint, err
}

// Absent reports whether a model belongs in the store, and has no folder there.
func (s *Store) Absent(role Role, spec string) bool {
	m, err := resolve(role, spec)
	return err == nil && m.id != "" && errors.Is(s.check(m), errAbsent)
}

func (s *Store) finishedDir(id string) string { return filepath.Join(s.Dir, id) }
func (s *Store) incomingDir(id string) string { return filepath.Join(s.Dir, "incoming", id) }
func (s *Store) workDir(id string) string     { return filepath.Join(s.Dir, ".work", id) }

// modelPath is what a loader is given for the finished model in dir.
func modelPath(role Role, dir string) string {
	if role.takesGGUF() {
		return filepath.Join(dir, "model.gguf")
	}
	return dir
}

// reporter returns the function that passes on one stage's progress. Its first
// call and the one that completes the stage always get through.
func (s *Store) reporter(m source, stage string) func(done, total int64) {
	var last time.Time
	var lastDone int64
	return func(done, total int64) {
		if s.OnProgress != nil && (done == total && done != lastDone || time.Since(last) >= 100*time.Millisecond) {
			last, lastDone = time.Now(), done
			s.OnProgress(Progress{Model: m.name, Stage: stage, Done: done, Total: total})
		}
	}
}
