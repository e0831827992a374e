package access

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Caller is who made a request, and what they may do.
type Caller struct {
	// Name is the token's.
	Name string `json:"name"`
	// In lists the files and folders beyond which they see nothing. If it is empty they see all.
	In    []string `json:"in"`
	Write bool     `json:"write"`
}

// Limited reports whether the caller is kept to some folders.
func (c Caller) Limited() bool { return len(c.In) > 0 }

// Owner reports whether the caller may do everything.
func (c Caller) Owner() bool { return c.Write && !c.Limited() }

// Reaches reports whether a path is within the caller's limit, both as it is written and
// with its links followed.
func (c Caller) Reaches(path string) bool {
	outside := func(name string) bool {
		return !slices.ContainsFunc(c.In, func(dir string) bool {
			relative, err := filepath.Rel(dir, name)
			return err == nil && filepath.IsLocal(relative)
		})
	}
	return !c.Limited() || path != "" && !slices.ContainsFunc(spellings(path), outside)
}

// spellings returns a path as an absolute one, and with the links resolved in as much of it as exists.
func spellings(path string) []string {
	absolute, _ := filepath.Abs(path)
	for dir, rest := absolute, ""; dir != filepath.Dir(dir); dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			return []string{absolute, filepath.Join(real, rest)}
		}
	}
	return []string{absolute}
}

// Limit returns the limit of access that some paths make. Each must exist.
func Limit(paths []string) ([]string, error) {
	limit := []string{}
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("access cannot be limited to %q: %w", path, errors.Unwrap(err))
		}
		limit = append(limit, spellings(path)...)
	}
	slices.Sort(limit)
	return slices.Compact(limit), nil
}
