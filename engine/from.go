package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gloss/gloss/index"
)

const (
	cacheLife = 14 * 24 * time.Hour // without a use
	usedFile  = "used"              // its mtime is that of the last use
)

// CachedIndex returns the folder, in the user's cache, of an index for some paths and the patterns
// that are excluded from them, as `gloss ask --from` keeps one. Each call counts as a use. Remove
// and Sync reach it from any Engine, and TidyCachedIndexes deletes it in time.
func CachedIndex(paths, exclude []string) (string, error) {
	parent, err := cachesDir()
	if err != nil {
		return "", err
	}
	name := sha256.New()
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(name, "%q", absolute)
	}
	fmt.Fprintf(name, "%q", exclude) // an index would remember the patterns of one question for the next
	dir := filepath.Join(parent, fmt.Sprintf("%.8x", name.Sum(nil)))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, usedFile), nil, 0o600)
}

func cachesDir() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "gloss", "from"), err
}

// TidyCachedIndexes deletes each CachedIndex that has lost a source, is damaged, or has not been
// used for two weeks. It returns the files and folders of those that stay.
func TidyCachedIndexes(ctx context.Context) (kept []string) {
	for _, dir := range cachedIndexes() {
		used, err := os.Stat(filepath.Join(dir, usedFile))
		if err != nil {
			os.WriteFile(filepath.Join(dir, usedFile), nil, 0o600)
		}
		var sources []string
		damaged := errors.Is(withIndex(dir, func(x *index.Index) (err error) {
			sources, err = x.Roots(ctx)
			return err
		}), index.ErrDamaged)
		if damaged || used != nil && time.Since(used.ModTime()) > cacheLife || slices.ContainsFunc(sources, missing) {
			os.RemoveAll(dir)
		} else {
			kept = append(kept, sources...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(kept)))
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func cachedIndexes() (dirs []string) {
	parent, err := cachesDir()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	return dirs
}

func withIndex(dir string, use func(*index.Index) error) error {
	x, err := index.Open(dir, index.Options{})
	if err != nil {
		return err
	}
	defer x.Close()
	return use(x)
}

// dropStaleCached erases, from each CachedIndex, the files that have changed or gone. One that is
// being written is about to do so itself, and one that fails is left to expire.
func dropStaleCached(ctx context.Context) {
	for _, dir := range cachedIndexes() {
		ctx, skip := context.WithCancel(ctx)
		withIndex(dir, func(x *index.Index) error {
			return x.DropStale(ctx, func(p index.Progress) {
				if p.Stage == index.StageWaiting {
					skip()
				}
			})
		})
		skip()
	}
}

// cachedHolders returns, by the folder of each CachedIndex, those of some paths that it holds.
func cachedHolders(ctx context.Context, paths []string) map[string][]string {
	holders := map[string][]string{}
	for _, dir := range cachedIndexes() {
		withIndex(dir, func(x *index.Index) error {
			known, err := x.Known(ctx, paths)
			if len(known) > 0 {
				holders[dir] = known
			} else if errors.Is(err, index.ErrDamaged) {
				os.RemoveAll(dir)
			}
			return err
		})
	}
	return holders
}

// removeCached erases some paths from a CachedIndex, and deletes it if that fails or leaves nothing.
func removeCached(ctx context.Context, dir string, paths []string, onProgress func(index.Progress)) (removed int, _ error) {
	var sources []string
	withIndex(dir, func(x *index.Index) (err error) {
		if removed, err = x.Remove(ctx, paths, onProgress); err == nil {
			sources, err = x.Roots(ctx)
		}
		return err
	})
	if len(sources) == 0 {
		return removed, os.RemoveAll(dir)
	}
	return removed, nil
}
