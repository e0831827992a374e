package models

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// A Need is a model that a Set may load.
type Need struct {
	Role Role
	Spec string
}

// Needs lists the local models that English text needs, and if asked those for other text.
func (s *Set) Needs(multilingual bool) (needs []Need) {
	add := func(role Role, spec string) {
		if !Served(spec) && (Encoders || role.takesGGUF()) && !slices.ContainsFunc(needs, func(n Need) bool { return n.Spec == spec }) {
			needs = append(needs, Need{role, spec})
		}
	}
	for _, role := range []Role{Embedder, CrossEncoder, Judge, Generator, Reranker} {
		add(role, s.Spec(role, true))
		add(role, s.Spec(role, !multilingual))
	}
	add(Judge, s.DraftJudge(true))
	return needs
}

// Folders fetches the Needs, and returns their folders in the store.
func (s *Set) Folders(ctx context.Context, multilingual bool) (dirs []string, _ error) {
	for _, n := range s.Needs(multilingual) {
		m, err := resolve(n.Role, n.Spec)
		if err == nil && m.path != "" {
			err = fmt.Errorf("the %s %s is named by its path, so it cannot be packed: copy it yourself", n.Role, n.Spec)
		}
		if err == nil {
			_, err = s.fetch(ctx, n.Role, n.Spec)
		}
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, s.config.Store.finishedDir(m.id))
	}
	return dirs, nil
}

// An Arrival is a folder in the store, into which finished models are copied.
type Arrival struct {
	Dir   string
	store Store
	// Close deletes what was not taken.
	Close func()
}

// Arrive returns an empty Arrival. A store has one at a time.
func (s *Set) Arrive(ctx context.Context) (*Arrival, error) {
	const id = "unpacking"
	store := s.config.Store
	lock, err := store.lock(ctx, source{name: id, id: id})
	if err != nil {
		return nil, err
	}
	dir := store.workDir(id)
	return &Arrival{dir, store, func() { os.RemoveAll(dir); lock.Close() }}, os.RemoveAll(dir)
}

// Take moves the models that have arrived into the store, and names them. One that the store
// already has whole stays as it is.
func (a *Arrival) Take() (names []string, _ error) {
	entries, err := os.ReadDir(a.Dir)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		from, to := filepath.Join(a.Dir, e.Name()), a.store.finishedDir(e.Name())
		arrived, err := readManifest(from)
		if err != nil {
			return nil, fmt.Errorf("the pack's model %s: %w", e.Name(), err)
		}
		if held, err := readManifest(to); err != nil || held.Fingerprint != arrived.Fingerprint {
			if err := os.Rename(from, to); err != nil {
				return nil, fmt.Errorf("%w; run `gloss models remove %s`, and unpack again", err, e.Name())
			}
		}
		names = append(names, arrived.Name)
	}
	return names, nil
}
