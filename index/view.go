package index

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// A Scope limits what can be read. The zero Scope is the whole index.
type Scope struct {
	// In lists files and folders, matched by whole path components. It is an
	// error for one of them to match nothing that is indexed.
	In []string
}

// A View reads the part of an index that is in a Scope. It is safe for
// concurrent use, and each call sees the index as it is then.
type View struct {
	x  *Index
	in []string
}

// View returns a view of the index.
func (x *Index) View(s Scope) *View { return &View{x, slices.Clone(s.In)} }

// A reading is one call's snapshot of the store, and the scope within it.
type reading struct {
	*store.Tx
	files      []int64 // in order; nil is every file
	hasVectors bool
}

func (r reading) inScope(file int64) bool {
	_, ok := slices.BinarySearch(r.files, file)
	return ok || r.files == nil
}

// read calls use with a reading, or returns ErrEmpty.
func (v *View) read(ctx context.Context, use func(reading) error) error {
	db, err := v.x.database()
	if err != nil {
		return err
	}
	return db.Read(ctx, func(tx *store.Tx) error {
		passages, vectors, err := tx.Holds()
		if err != nil {
			return err
		}
		if !passages {
			return ErrEmpty
		}
		r := reading{Tx: tx, hasVectors: vectors}
		for _, in := range v.in {
			paths, err := spellings(in)
			if err != nil {
				return err
			}
			before := len(r.files)
			for _, path := range paths {
				files, err := tx.FilesIn(path)
				if err != nil {
					return err
				}
				r.files = append(r.files, files...)
			}
			if len(r.files) == before || in == "" {
				return fmt.Errorf("nothing is indexed in %q; check the path, or add it with `gloss add`", in)
			}
		}
		slices.Sort(r.files)
		return use(r)
	})
}

// spellings returns the names under which path may be indexed: a link that was
// met in a folder keeps its name, and one that was added itself does not.
func spellings(path string) ([]string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	canonical, err := walk.Canonical(abs)
	return slices.Compact([]string{abs, canonical}), err
}

// Counts are the sizes of a view.
type Counts struct {
	Files, Documents, Passages int
	Vectors                    int // passages that have a vector
}

// Count returns the sizes of the view, which are zero if there are no passages at all.
func (v *View) Count(ctx context.Context) (Counts, error) {
	var c store.Counts
	err := v.read(ctx, func(r reading) (err error) {
		c, err = r.Count(r.files)
		return err
	})
	if errors.Is(err, ErrEmpty) {
		err = nil
	}
	return Counts(c), err
}
