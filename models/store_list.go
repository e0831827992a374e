package models

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Listed is a model of the catalogue or the store.
type Listed struct {
	Name    string // Remove takes it
	Entry   Entry  // zero unless the model is from the catalogue
	Dir     string // where it is, or would be
	Present bool   // finished and whole
	Size    int64  // on disk, an unfinished download included
	Problem string // why a folder that is there cannot be used
}

// List returns the catalogue, and then the other models in the store.
func (s *Store) List() ([]Listed, error) {
	var list []Listed
	add := func(id string, l Listed, state error) error {
		l.Dir, l.Present = s.finishedDir(id), state == nil
		if state != nil && exists(l.Dir) {
			l.Problem = state.Error()
		}
		for _, dir := range s.dirs(id) {
			sizes, err := fileSizes(dir)
			if err != nil {
				return fmt.Errorf("list %s: %w", dir, err)
			}
			for _, size := range sizes {
				l.Size += size
			}
		}
		list = append(list, l)
		return nil
	}
	for _, e := range Catalogue() {
		if err := add(e.Name, Listed{Name: e.Name, Entry: e}, s.check(fromEntry(e))); err != nil {
			return nil, err
		}
	}
	others, err := s.otherIDs()
	if err != nil {
		return nil, err
	}
	for _, id := range others {
		found, state := readManifest(s.finishedDir(id))
		if err := add(id, Listed{Name: cmp.Or(found.Name, id)}, state); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// Remove deletes a model and any unfinished download of it. It takes a name
// from List, a hub name, or the name of the model's folder, and deletes nothing
// outside the store. A model that is being fetched is refused.
func (s *Store) Remove(name string) error {
	ids, err := s.idsNamed(name)
	if err != nil {
		return err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !slices.ContainsFunc(s.dirs(id), exists) })
	if len(ids) == 0 {
		return fmt.Errorf("%q is not in %s: `gloss models list` shows what is", name, s.Dir)
	}
	for _, id := range ids {
		if err := s.remove(id); err != nil {
			return fmt.Errorf("remove %s: %w", name, err)
		}
	}
	return nil
}

func (s *Store) remove(id string) error {
	lock, err := s.newLock(id)
	if err != nil {
		return err
	}
	if held, err := lock.TryLock(); err != nil {
		return err
	} else if !held {
		return errors.New("it is being fetched; stop that process or wait for it")
	}
	defer lock.Close()
	for _, dir := range s.dirs(id) {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
	}
	return nil
}

// idsNamed returns the folders that name may mean: a hub model has one for
// each quantisation.
func (s *Store) idsNamed(name string) ([]string, error) {
	if e, ok := lookup(name); ok {
		return []string{e.Name}, nil
	}
	meant := map[string]bool{name: true}
	for role := range defaultQuant {
		if m, err := resolve(role, name); err == nil {
			meant[m.id] = true
		}
	}
	ids, err := s.otherIDs()
	return slices.DeleteFunc(ids, func(id string) bool {
		found, _ := readManifest(s.finishedDir(id)) // a damaged model can be removed too
		return !meant[id] && cmp.Or(found.Name, id) != name
	}), err
}

// otherIDs returns the models from outside the catalogue, finished or not.
// Folders that Gloss did not name are not its business.
func (s *Store) otherIDs() ([]string, error) {
	ids := map[string]bool{}
	for _, parent := range s.dirs("") {
		entries, err := os.ReadDir(parent)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, e := range entries {
			if strings.HasPrefix(e.Name(), hubPrefix) || strings.HasPrefix(e.Name(), localPrefix) {
				ids[e.Name()] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(ids)), nil
}

// dirs returns every folder that may hold a model's files.
func (s *Store) dirs(id string) []string {
	return []string{s.finishedDir(id), s.incomingDir(id), s.workDir(id)}
}
