package index

import (
	"context"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// Remove takes files and folders out of the index, leaves none of their words in
// its files, and keeps Sync from bringing them back. It returns how many files
// went. Its cost grows with the index, which it writes anew. If it is stopped
// after the files went, the next writer finishes the job.
func (x *Index) Remove(ctx context.Context, paths []string, onProgress func(Progress)) (int, error) {
	w := x.newWriter(AddRequest{OnProgress: onProgress})
	err := w.run(ctx, false, func(ctx context.Context) error {
		known := pathSet{}
		for path := range w.files {
			known.addUpwards(path)
		}
		for path := range w.roots {
			known.addUpwards(path)
		}
		for _, path := range paths {
			names, err := spellings(path)
			if err != nil {
				return err
			}
			if names = slices.DeleteFunc(names, func(name string) bool { return !known[name] }); len(names) == 0 || path == "" {
				return notIndexed("nothing is indexed at %q, so nothing was removed; `gloss status` lists what is", path)
			}
			w.paths = append(w.paths, names...)
		}
		return w.write(ctx, "the removal", w.withdraw)
	}, w.scrubIfDue)
	return w.report.Removed, err
}

func (s pathSet) addUpwards(path string) {
	for dir := range upwards(path) {
		s[dir] = true
	}
}

// withdraw removes all that is within w.paths, and remembers what a root that stays would list again.
func (w *writer) withdraw(tx *store.Tx) error {
	for _, root := range w.roots.within(w.paths...) {
		if err := tx.RemoveRoot(root); err != nil {
			return err
		}
		delete(w.roots, root)
	}
	hashes, gone := map[string]string{}, setOf(w.paths)
	for path := range gone {
		hashes[path] = ""
	}
	for path, f := range w.files {
		if gone.holds(path) {
			if err := tx.RemoveFile(f.ID); err != nil {
				return err
			}
			hashes[path] = f.Hash
			w.report.Removed++
		}
	}
	for path, hash := range hashes {
		if w.roots.owner(path) != "" {
			if err := tx.Withdraw(store.PathKey(path), hash); err != nil {
				return err
			}
		}
	}
	return tx.SetScrubDue(true)
}

// scrubIfDue rewrites every file that may hold words that were removed.
func (w *writer) scrubIfDue(ctx context.Context) error {
	due := false
	if err := w.db.Read(ctx, func(tx *store.Tx) error { due = tx.ScrubDue; return nil }); err != nil || !due {
		return err
	}
	w.req.OnProgress(Progress{Stage: StageRewriting})
	return each(ctx,
		func(ctx context.Context) error { return w.write(ctx, "vectors", (*store.Tx).PruneVectors) },
		w.rebuildKeywords,
		func(ctx context.Context) error { return w.writeFailed("the removal", w.db.Scrub(ctx)) },
		func(ctx context.Context) error {
			return w.write(ctx, "the removal", func(tx *store.Tx) error { return tx.SetScrubDue(false) })
		},
		w.updateGraph,
	)
}

// withdrawn is what Remove took from under a root.
type withdrawn struct {
	all    map[string]string // hashes of content, by store.PathKey
	absent map[string]bool   // the hashes of those that are no longer where they were
}

// admit leaves the withdrawn entries out of a Sync. An Add restores them instead.
func (w *writer) admit(ctx context.Context, entries []walk.Entry) (admitted []walk.Entry, err error) {
	if len(w.withdrawn.all) == 0 {
		return entries, nil
	}
	met := map[string]bool{}
	for _, e := range entries {
		out, root := false, w.roots.owner(e.Path)
		for path := range upwards(e.Path) {
			key := store.PathKey(path)
			if _, ok := w.withdrawn.all[key]; ok && walk.Within(path, root) {
				out, met[key] = true, true
			}
		}
		if !out || !w.syncing {
			admitted = append(admitted, e)
		}
		if out && !w.syncing {
			w.report.Restored++
		}
	}
	w.withdrawn.absent = map[string]bool{}
	return admitted, w.write(ctx, "what was added", func(tx *store.Tx) error {
		for key, hash := range w.withdrawn.all {
			if !met[key] {
				w.withdrawn.absent[hash] = w.syncing
			} else if !w.syncing {
				if err := tx.Restore(key); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// followWithdrawn reports whether a new file is a withdrawn one that has moved, and if so withdraws it there.
func (w *writer) followWithdrawn(ctx context.Context, f store.File) (bool, error) {
	if !w.withdrawn.absent[f.Hash] || f.Size == 0 {
		return false, nil
	}
	return true, w.write(ctx, "the removal", func(tx *store.Tx) error { return tx.Withdraw(store.PathKey(f.Path), f.Hash) })
}
