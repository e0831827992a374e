package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// withdrawn is what Remove took from under a root.
type withdrawn struct {
	all      map[string]store.Withdrawal // by store.PathKey
	absent   []store.Withdrawal          // those that this Sync did not meet
	followed map[string]bool             // by the hash of each absent one, whether it was found elsewhere
}

// withdrawalOf describes a path as it is now, with the hash that a file's content has.
func withdrawalOf(path, root, hash string) store.Withdrawal {
	w := store.Withdrawal{Key: store.PathKey(path), Hash: hash}
	if info, err := os.Stat(path); err == nil {
		w.Root = store.PathKey(root)
		if hash != "" {
			w.Stamp = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return w
}

// admit leaves the withdrawn entries out of a Sync. An Add restores them instead.
func (w *writer) admit(ctx context.Context, entries []walk.Entry) (admitted []walk.Entry, err error) {
	if len(w.withdrawn.all) == 0 {
		return entries, nil
	}
	met := map[string]string{} // paths by key
	for _, e := range entries {
		out, root := false, w.roots.owner(e.Path)
		for path := range upwards(e.Path) {
			key := store.PathKey(path)
			if _, ok := w.withdrawn.all[key]; ok && walk.Within(path, root) {
				out, met[key] = true, path
			}
		}
		if !out || !w.syncing {
			admitted = append(admitted, e)
		}
		if out && !w.syncing {
			w.report.Restored++
		}
	}
	w.withdrawn.followed = map[string]bool{}
	return admitted, w.write(ctx, "what was added", func(tx *store.Tx) (err error) {
		for key, old := range w.withdrawn.all {
			switch path, ok := met[key]; {
			case ok && w.syncing:
				err = errors.Join(err, w.sight(tx, path, old))
			case ok:
				err = errors.Join(err, tx.Restore(key))
			case w.syncing:
				w.withdrawn.absent, w.withdrawn.followed[old.Hash] = append(w.withdrawn.absent, old), false
			}
		}
		return err
	})
}

// sight follows the edits of a withdrawn file, so that it is known after a later move.
func (w *writer) sight(tx *store.Tx, path string, old store.Withdrawal) error {
	now := withdrawalOf(path, w.roots.owner(path), old.Hash)
	if now == old {
		return nil
	}
	if info, err := os.Stat(path); err == nil && now.Stamp != old.Stamp && refusal(walk.Entry{Path: path, Info: info}) == nil {
		if data, err := os.ReadFile(path); err == nil {
			now.Hash = hashOf(data)
		}
	}
	return tx.Withdraw(now)
}

// followWithdrawn reports whether a new file is a withdrawn one that has moved, and if so withdraws it there.
func (w *writer) followWithdrawn(ctx context.Context, f store.File) (bool, error) {
	if _, absent := w.withdrawn.followed[f.Hash]; !absent || f.Size == 0 {
		return false, nil
	}
	w.withdrawn.followed[f.Hash] = true
	return true, w.write(ctx, "the removal", func(tx *store.Tx) error { return tx.Withdraw(withdrawalOf(f.Path, f.Root, f.Hash)) })
}

// reportMissed names the new files if, since the last Sync, a withdrawn one has gone without a
// trace from a root that was listed. Only hashes are kept of it, which an edit changes.
func (w *writer) reportMissed(ctx context.Context, listed pathSet) error {
	looked := map[string]bool{}
	for root, ok := range listed {
		looked[store.PathKey(root)] = ok
	}
	missed := slices.DeleteFunc(w.withdrawn.absent, func(old store.Withdrawal) bool { return !looked[old.Root] })
	if len(missed) == 0 {
		return nil
	}
	return w.write(ctx, "the removal", func(tx *store.Tx) (err error) {
		for _, old := range missed {
			if !w.withdrawn.followed[old.Hash] {
				w.report.MaybeRemoved = w.added
			}
			err = errors.Join(err, tx.Withdraw(store.Withdrawal{Key: old.Key, Hash: old.Hash}))
		}
		return err
	})
}
