package index

import (
	"context"
	"errors"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
)

// Remove takes files and folders out of the index, leaves none of their words in
// its files, and keeps Sync from bringing them back. It returns how many files
// went. Of the files themselves it deletes only the unchanged copies that Unpack wrote. If it
// is stopped after the files went, the next writer finishes the job.
func (x *Index) Remove(ctx context.Context, paths []string, onProgress func(Progress)) (int, error) {
	w := x.newWriter(AddRequest{OnProgress: onProgress})
	err := w.run(ctx, false, func(ctx context.Context) error {
		known := w.known()
		for _, path := range paths {
			names := known.spellingsOf(path)
			if len(names) == 0 {
				return notIndexed("nothing is indexed at %q, so nothing was removed; `gloss status` lists what is", path)
			}
			w.paths = append(w.paths, names...)
		}
		if err := w.deleteUnpacked(w.paths); err != nil {
			return err
		}
		return w.write(ctx, "the removal", w.withdraw)
	}, w.eraseIfDue, w.updateGraph)
	return w.report.Removed, err
}

// Known returns those of some paths that Remove would find something at.
func (x *Index) Known(ctx context.Context, paths []string) ([]string, error) {
	db, err := x.database()
	w := x.newWriter(AddRequest{})
	if errors.Is(err, ErrEmpty) {
		return nil, nil
	} else if err == nil {
		err = db.Read(ctx, w.mirrorAll)
	}
	known := w.known()
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return len(known.spellingsOf(path)) == 0 }), err
}

// known returns the files and the roots, and the folders above them.
func (w *writer) known() pathSet {
	known := pathSet{}
	for path := range w.files {
		known.addUpwards(path)
	}
	for path := range w.roots {
		known.addUpwards(path)
	}
	return known
}

func (s pathSet) spellingsOf(path string) []string {
	names, _ := spellings(path)
	return slices.DeleteFunc(names, func(name string) bool { return !s[name] || path == "" })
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
			if err := errors.Join(tx.NoteGone(path, ""), tx.RemoveFile(f.ID)); err != nil {
				return err
			}
			hashes[path] = f.Hash
			delete(w.files, path)
			w.report.Removed++
		}
	}
	for path, hash := range hashes {
		if root := w.roots.owner(path); root != "" {
			if err := tx.Withdraw(withdrawalOf(path, root, hash)); err != nil {
				return err
			}
		}
	}
	for path := range gone {
		if err := tx.NoteGone(path, ""); err != nil {
			return err
		}
	}
	return tx.SetScrubDue(true)
}

// DropStale erases the files that have changed or gone since they were read, and reads none.
// The next Add or Sync reads again those that are there.
func (x *Index) DropStale(ctx context.Context, onProgress func(Progress)) error {
	w := x.newSync(onProgress)
	return w.run(ctx, false, func(ctx context.Context) error {
		for _, f := range w.files {
			if f.Documents > 0 && !unchanged(&f) {
				if err := w.drop(ctx, f); err != nil {
					return err
				}
			}
		}
		return nil
	}, w.eraseIfDue)
}
