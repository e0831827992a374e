// Package safetensors reads the weights of a Hugging Face model folder.
//
// Open checks every header against its file's size, so a truncated file is
// refused before any weight is read. Weights are read on demand and never
// mapped, which keeps a conversion's resident size small.
//
// Only package engine is the supported Go API.
package safetensors

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A Set is the tensors of one model. It is safe for concurrent reads.
type Set struct {
	files   []*os.File
	tensors map[string]Tensor
}

// Open opens dir/model.safetensors or, failing that, the shards that
// dir/model.safetensors.index.json lists. The caller must close the set.
func Open(dir string) (*Set, error) {
	names, err := Files(dir)
	if err != nil {
		return nil, err
	}
	return OpenFiles(dir, names...)
}

// OpenFiles opens the named files in dir as one set, which the caller must close.
func OpenFiles(dir string, names ...string) (*Set, error) {
	s := &Set{tensors: map[string]Tensor{}}
	for _, name := range names {
		if err := s.add(filepath.Join(dir, name)); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// Files returns the sorted base names of the weight files that Open would read.
func Files(dir string) ([]string, error) {
	const single = "model.safetensors"
	if _, err := os.Stat(filepath.Join(dir, single)); err == nil {
		return []string{single}, nil
	}
	path := filepath.Join(dir, single+".index.json")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has neither %s nor %[2]s.index.json", dir, single)
	}
	if err != nil {
		return nil, err
	}
	var index struct {
		WeightMap map[string]string `json:"weight_map"`
	}
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	names := slices.Compact(slices.Sorted(maps.Values(index.WeightMap)))
	if len(names) == 0 {
		return nil, fmt.Errorf("%s lists no weights", path)
	}
	for _, name := range names {
		if !filepath.IsLocal(name) || filepath.Base(name) != name {
			return nil, fmt.Errorf("%s names a shard outside its folder: %q", path, name)
		}
	}
	return names, nil
}

func (s *Set) add(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	s.files = append(s.files, f)
	tensors, err := readHeader(f)
	if err != nil {
		return fmt.Errorf("%s is not a whole safetensors file: %w; download or copy it again", path, err)
	}
	for _, t := range tensors {
		if other, ok := s.tensors[t.Name]; ok {
			return fmt.Errorf("tensor %s is in both %s and %s", t.Name, other.File, path)
		}
		s.tensors[t.Name] = t
	}
	return nil
}

// Close closes the files. The set's tensors cannot be read afterwards.
func (s *Set) Close() error {
	var errs []error
	for _, f := range s.files {
		errs = append(errs, f.Close())
	}
	s.files = nil
	return errors.Join(errs...)
}

// Names returns the tensors' names, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.tensors)) }

// Tensor looks a tensor up by name.
func (s *Set) Tensor(name string) (Tensor, bool) {
	t, ok := s.tensors[name]
	return t, ok
}
