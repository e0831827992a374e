package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// readRoots reads the files of the roots within w.paths, and drops those that have vanished from them.
func (w *writer) readRoots(ctx context.Context) error {
	var entries []walk.Entry
	listed, found, unreadable := pathSet{}, pathSet{}, pathSet{}
	for _, root := range w.roots.within(w.paths...) {
		under, ok, err := w.list(ctx, w.roots[root])
		if err != nil {
			return err
		}
		entries, listed[root] = append(entries, under...), ok
	}
	entries, err := w.admit(ctx, entries)
	if err != nil {
		return err
	}
	for i, e := range entries {
		found[e.Path], unreadable[e.Path] = true, e.Err != nil
		if err := w.readFile(ctx, e, Progress{Stage: StageReading, Done: i, Total: len(entries), Path: e.Path}); err != nil {
			return err
		}
	}
	if len(entries) > 0 {
		w.req.OnProgress(Progress{Stage: StageReading, Done: len(entries), Total: len(entries)})
	}
	for _, path := range slices.Sorted(maps.Keys(w.files)) {
		if !found[path] && listed[w.roots.owner(path)] && !unreadable.holds(path) {
			if err := w.drop(ctx, w.files[path]); err != nil {
				return err
			}
		}
	}
	return w.reportMissed(ctx, listed)
}

// list returns what is under a root. If that cannot be known, as when its drive is
// unplugged, it records why and returns false.
func (w *writer) list(ctx context.Context, root store.Root) ([]walk.Entry, bool, error) {
	entries, _, err := w.walk(ctx, w.roots, root.Path)
	if ctx.Err() != nil {
		return nil, false, ctx.Err()
	}
	const remedy = "connect its drive and run `gloss sync`, or drop it with `gloss remove`"
	had, missing := len(root.Problems) > 0, errors.Is(err, fs.ErrNotExist)
	switch root.Problems = nil; {
	case missing && !root.Folder && walk.HasFiles(filepath.Dir(root.Path)):
		err = nil // its neighbours are there, so it was deleted
	case missing:
		root.Problems = []content.Problem{{Reason: content.Unreadable, Cause: "it is missing, so nothing was added or removed", Remedy: remedy}}
	case errors.Is(err, walk.ErrEmpty):
		root.Problems = []content.Problem{{Reason: content.EmptyFolder, Cause: "it holds no files, hidden ones aside, so nothing was added or removed", Remedy: remedy}}
	case err != nil:
		root.Problems = []content.Problem{cannotOpen(err)}
	}
	if w.report.note(root.Path, root.Problems); !had && err == nil {
		return entries, true, nil
	}
	return entries, err == nil, w.write(ctx, root.Path, func(tx *store.Tx) error { return tx.PutRoot(root) })
}

// walk lists the files and folders of one of some roots.
func (x *Index) walk(ctx context.Context, all roots, root string) ([]walk.Entry, []string, error) {
	return walk.Files(ctx, root, all.excludes(root), func(path string) bool {
		_, another := all[path]
		return another || x.owns(path)
	})
}

func cannotOpen(err error) content.Problem {
	if errors.Is(err, walk.ErrRules) {
		return content.Problem{Reason: content.Unreadable, Cause: fmt.Sprintf("nothing in it was read, since %v", err), Remedy: "mend that file and run `gloss sync`"}
	}
	return content.Problem{
		Reason: content.Unreadable, Cause: fmt.Sprintf("it cannot be opened (%v)", cause(err)),
		Remedy: "check its permissions, and where it points if it is a link, then run `gloss sync`",
	}
}

// owns reports whether path is one of the index's own files.
func (x *Index) owns(path string) bool {
	return filepath.Dir(path) == x.dir && slices.ContainsFunc([]string{databaseFile, keywordDir, graphFile, lockFile, scratchDir, pack.SumsFile},
		func(name string) bool { return strings.HasPrefix(filepath.Base(path), name) })
}

// drop takes a file that has vanished out of the index.
func (w *writer) drop(ctx context.Context, f store.File) error {
	key, movedTo := contentKey(f), ""
	if w.copied[key] > 0 {
		movedTo = w.byContent[key]
	}
	if err := w.write(ctx, f.Path, func(tx *store.Tx) error {
		if root, ok := w.roots[f.Path]; ok && !root.Folder {
			if err := tx.RemoveRoot(f.Path); err != nil {
				return err
			}
		}
		return errors.Join(tx.NoteGone(f.Path, movedTo), tx.RemoveFile(f.ID))
	}); err != nil {
		return err
	}
	delete(w.files, f.Path)
	if movedTo != "" {
		w.copied[key]--
		w.report.Added--
		w.report.Moved++
	} else if !f.Skipped() {
		w.report.Removed++
	}
	return nil
}
