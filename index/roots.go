package index

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// roots are the files and folders that were added, by path. They may lie inside
// one another: a file belongs to the innermost, and has the options of them all.
type roots map[string]store.Root

func loadRoots(tx *store.Tx) (roots, error) {
	list, err := tx.Roots()
	all := roots{}
	for _, r := range list {
		all[r.Path] = r
	}
	return all, err
}

// Roots returns the files and folders that were added.
func (x *Index) Roots(ctx context.Context) ([]string, error) {
	all, err := x.roots(ctx)
	return slices.Sorted(maps.Keys(all)), err
}

// Folders returns the folders that Sync would look into.
func (x *Index) Folders(ctx context.Context) (folders []string, _ error) {
	all, err := x.roots(ctx)
	for root := range all {
		_, under, _ := x.walk(ctx, all, root) // Sync reports what cannot be listed
		folders = append(folders, under...)
	}
	return folders, cmp.Or(err, ctx.Err())
}

func (x *Index) roots(ctx context.Context) (all roots, err error) {
	db, err := x.database()
	if err == nil {
		err = db.Read(ctx, func(tx *store.Tx) error {
			all, err = loadRoots(tx)
			return err
		})
	}
	return all, err
}

// upwards yields path and each folder above it.
func upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for below := ""; path != below && yield(path); {
			below, path = path, filepath.Dir(path)
		}
	}
}

// above returns the roots at and above path, innermost first.
func (all roots) above(path string) (found []store.Root) {
	for dir := range upwards(path) {
		if r, ok := all[dir]; ok {
			found = append(found, r)
		}
	}
	return found
}

// owner returns the root to which path belongs, or "".
func (all roots) owner(path string) string { return append(all.above(path), store.Root{})[0].Path }

// within returns the roots at and under some paths, in order.
func (all roots) within(paths ...string) []string {
	wanted := setOf(paths)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(root string) bool { return !wanted.holds(root) })
}

func (all roots) excludes(path string) (rules walk.Rules) {
	for _, r := range slices.Backward(all.above(path)) {
		own, _ := walk.Parse(r.Path, r.Excludes...) // checked when they were given
		rules = append(rules, own...)
	}
	return rules
}

func (all roots) ocrLang(path string) string {
	for _, r := range all.above(path) {
		if r.OCRLang != "" {
			return r.OCRLang
		}
	}
	return ""
}

// tags returns the values that the roots of path give a folded key.
func (all roots) tags(path, key string) (values []string) {
	for _, r := range all.above(path) {
		values = append(values, r.Tags[key]...)
	}
	return values
}

// A pathSet is some files and folders.
type pathSet map[string]bool

func setOf(paths []string) pathSet {
	s := pathSet{}
	for _, path := range paths {
		s[path] = true
	}
	return s
}

// holds reports whether path is in the set, or under a folder that is.
func (s pathSet) holds(path string) bool {
	for dir := range upwards(path) {
		if s[dir] {
			return true
		}
	}
	return false
}
