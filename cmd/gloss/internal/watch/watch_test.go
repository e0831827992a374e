package watch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fsnotify/fsnotify"

	"github.com/gloss/gloss/engine"
)

func TestExcludedFoldersAreNotWatched(t *testing.T) {
	t.Setenv("GLOSS_STATE", t.TempDir())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"kept/empty", "flagged/deep", "ignored/deep", ".hidden"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(dir, name), 0o700))
	}
	e, unopened := engine.Open(t.Context(), engine.Options{Index: t.TempDir()})
	files, unwatched := fsnotify.NewWatcher()
	if err := errors.Join(err, unopened, unwatched, os.WriteFile(dir+"/.glossignore", []byte("ignored/"), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	defer files.Close()
	if _, err := e.Add(t.Context(), engine.AddRequest{Paths: []string{dir}, Exclude: []string{"flagged"}}); err != nil {
		t.Fatal(err)
	}
	(&Watcher{Engine: e, files: files}).follow(t.Context())
	if got := slices.Sorted(slices.Values(files.WatchList())); !slices.Equal(got, []string{filepath.Dir(dir), dir, dir + "/kept", dir + "/kept/empty"}) {
		t.Errorf("%q are watched", got)
	}
}
