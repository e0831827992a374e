package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const manifestFile = "gloss.json"

// conversionVersion rises when a change to a converter makes earlier results
// unusable. Fingerprints leave it out, so that indexes outlive it.
const conversionVersion = 1

var errAbsent = errors.New("not in the store")

// A manifest describes a finished model, so that a copy of its folder can be
// checked on another machine.
type manifest struct {
	Version     int              `json:"version"`
	Name        string           `json:"name"`
	Fingerprint string           `json:"fingerprint"`
	Files       map[string]int64 `json:"files"` // sizes by slash-separated name
}

// check returns nil if m is finished, errAbsent if it has no folder, and
// otherwise what is wrong with it. A bad folder is never replaced unasked: it
// may be a copy that is still arriving.
func (s *Store) check(m source) error {
	dir := s.finishedDir(m.id)
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return errAbsent
	} else if err != nil {
		return err
	}
	found, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) && m.inCatalogue() && exists(filepath.Join(dir, m.entry.Files[len(m.entry.Files)-1].Name)) {
		return fmt.Errorf("%s holds the hub's original files: move it to %s", dir, s.incomingDir(m.id))
	}
	if err == nil && found.Fingerprint != m.fingerprint {
		err = fmt.Errorf("%s was made from other weights", dir)
	}
	if err != nil {
		return fmt.Errorf("%w; copy the whole folder again, or run `gloss models remove %s` and try again", err, m.id)
	}
	return nil
}

// readManifest also checks that the files that it lists have their full size.
func readManifest(dir string) (m manifest, err error) {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("read %s: %w", path, err)
	}
	if m.Version != conversionVersion {
		return m, fmt.Errorf("%s was made by another version of Gloss", dir)
	}
	for name, size := range m.Files {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil {
			return m, err
		}
		if info.Size() != size {
			return m, fmt.Errorf("%s is truncated or changed: it has %d bytes, and should have %d", path, info.Size(), size)
		}
	}
	return m, nil
}

// publish gives the model in work its manifest and makes it the finished one.
// Everything is synced first, so that a power cut leaves all of it or nothing.
func (s *Store) publish(m source, work string) error {
	files, err := fileSizes(work)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(manifest{conversionVersion, m.name, m.fingerprint, files}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(work, manifestFile), append(data, '\n'), 0o644); err != nil {
		return err
	}
	err = filepath.WalkDir(work, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return syncPath(path)
	})
	if err != nil {
		return err
	}
	if err := os.Rename(work, s.finishedDir(m.id)); err != nil {
		return err
	}
	return syncPath(s.Dir)
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// fileSizes returns the sizes of the files under dir, by slash-separated name.
// What is not there, dir included, counts as nothing.
func fileSizes(dir string) (map[string]int64, error) {
	sizes := map[string]int64{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var info fs.FileInfo
			if info, err = d.Info(); err == nil {
				sizes[name] = info.Size()
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return sizes, err
}
