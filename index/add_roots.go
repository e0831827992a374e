package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// readRoots reads the files under roots, and removes those that have vanished from them.
func (w *writer) readRoots(ctx context.Context, roots []string) error {
	type job struct {
		root string
		walk.Entry
	}
	var (
		jobs  []job
		found = map[string]int{} // by path, the index of its job
		own   []string
	)
	for _, name := range []string{databaseFile, databaseFile + "-wal", databaseFile + "-shm", keywordDir, graphFile, lockFile} {
		own = append(own, w.path(name))
	}
	var folders, unreadable []string
	for _, root := range roots {
		entries, err := walk.Files(ctx, root, own)
		if err != nil {
			return err
		}
		if len(entries) == 0 {
			// An unplugged drive leaves an empty folder behind.
			w.skip(root, SkipEmptyFolder, "it holds no files, hidden ones aside, so nothing was added or removed; check the path, and that its drive is connected")
		} else if entries[0].Path != root {
			folders = append(folders, root)
		}
		for _, e := range entries {
			if e.Err != nil {
				unreadable = append(unreadable, e.Path)
			}
			if i, twice := found[e.Path]; !twice {
				found[e.Path] = len(jobs)
				jobs = append(jobs, job{root, e})
			} else if e.Path == root {
				jobs[i].root = root
			}
		}
	}

	for i, j := range jobs {
		w.req.OnProgress(Progress{StageReading, i, len(jobs), j.Path})
		if err := w.readFile(ctx, j.root, j.Entry); err != nil {
			return err
		}
	}
	if len(jobs) > 0 {
		w.req.OnProgress(Progress{Stage: StageReading, Done: len(jobs), Total: len(jobs)})
	}

	for path, f := range w.files {
		holds := func(dir string) bool { return walk.Within(path, dir) }
		if _, ok := found[path]; ok || !slices.ContainsFunc(folders, holds) || slices.ContainsFunc(unreadable, holds) {
			continue
		}
		if slices.Contains(folders, f.Root) || vanished(f) {
			if err := w.remove(ctx, f); err != nil {
				return err
			}
		}
	}
	return nil
}

// vanished judges a file that was added through another root than the folder
// just walked. That root may be hidden from the walk, or be an unplugged drive.
func vanished(f store.File) bool {
	if left, err := os.ReadDir(f.Root); err == nil && len(left) == 0 {
		return false
	}
	_, err := os.Lstat(f.Path)
	return errors.Is(err, fs.ErrNotExist)
}

// remove takes f out of the index, if it is there.
func (w *writer) remove(ctx context.Context, f store.File) error {
	if f.ID == 0 {
		return nil
	}
	if err := w.db.Write(ctx, func(tx *store.Tx) error { return tx.RemoveFile(f.ID) }); err != nil {
		return w.writeFailed(f.Path, err)
	}
	delete(w.files, f.Path)
	w.report.Removed++
	return nil
}
