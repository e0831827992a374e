package index

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
)

// Repair rebuilds the keyword index and the graph, and what else is damaged: passages from
// their stored text, that from its file, and at worst the database from all that was added.
// It returns the faults that there were, and those that are left.
func (x *Index) Repair(ctx context.Context, onProgress func(Progress)) (found, left []Fault, err error) {
	if found, err = x.Check(ctx, onProgress); err != nil {
		return nil, nil, err
	}
	w := x.newSync(onProgress)
	err = w.run(ctx, false, w.settleEmbedder, func(ctx context.Context) error {
		if err := errors.Join(w.db.Reindex(ctx), os.RemoveAll(w.path(graphFile))); err != nil {
			return err
		}
		return w.write(ctx, "the repair", func(tx *store.Tx) error { return w.discard(tx, found) })
	}, w.rebuildKeywords, w.update)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return found, nil, err
	}
	if left, err = x.Check(ctx, onProgress); !slices.ContainsFunc(left, func(f Fault) bool { return f.Part == "database" }) {
		return found, left, err
	}
	if err = x.newSync(onProgress).startAfresh(ctx); err == nil {
		_, err = x.Sync(ctx, nil, onProgress)
	}
	if errors.Is(err, ErrDamaged) { // damage that stops the repair is a result
		return found, []Fault{{Part: "database", Detail: err.Error()}}, nil
	} else if err == nil {
		left, err = x.Check(ctx, onProgress)
	}
	return found, left, err
}

// startAfresh replaces the database with one that holds only what the user chose: the roots,
// what was removed from them, and the embedder.
func (w *writer) startAfresh(ctx context.Context) error {
	lock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if w.db, err = w.database(); err != nil {
		return err
	}
	var embedder string
	err = w.db.Read(ctx, func(tx *store.Tx) (err error) {
		if w.roots, err = loadRoots(tx); err == nil {
			w.withdrawn.all, err = tx.Withdrawn()
		}
		embedder = tx.Embedder
		return err
	})
	if err != nil {
		return cmp.Or(ctx.Err(), store.BeyondRepair(w.path(databaseFile), errors.New("its list of folders cannot be read")))
	}
	return w.create(ctx, func(tx *store.Tx) error {
		err := tx.SetEmbedder(embedder)
		for _, root := range w.roots {
			err = errors.Join(err, tx.PutRoot(root))
		}
		for _, withdrawal := range w.withdrawn.all {
			err = errors.Join(err, tx.Withdraw(withdrawal))
		}
		return err
	})
}

// discard drops what is damaged, and leaves it for update to make again.
func (w *writer) discard(tx *store.Tx, faults []Fault) error {
	for _, fault := range faults {
		f, ok := w.files[fault.Path]
		if !ok {
			continue
		}
		if f.Cut = (store.Cut{}); fault.Part == "documents" {
			if err := tx.RemoveFile(f.ID); err != nil {
				return err
			}
			f.Extractor, f.Documents = 0, 0
			f.Problems = append(f.Problems[:0:0], lostText)
			w.paths = append(w.paths, w.roots.owner(f.Path))
		}
		if err := tx.PutFile(&f); err != nil {
			return err
		}
		w.mirror(f)
	}
	bad, err := tx.BadVectors()
	return errors.Join(err, tx.RemoveVectors(bad), tx.SetScrubDue(true))
}
