package index

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/vector"
)

// A Fault is damage to one part of an index.
type Fault struct {
	Part   string // "database", "documents", "passages", "vectors", "keywords" or "graph"
	Path   string // of the indexed file, for documents and passages
	Detail string
}

// Check verifies the index, and changes nothing. Work that a stopped Add left is no fault.
func (x *Index) Check(ctx context.Context, onProgress func(Progress)) ([]Fault, error) {
	w := x.newWriter(AddRequest{OnProgress: onProgress})
	var err error
	if w.db, err = x.database(); errors.Is(err, ErrDamaged) {
		return []Fault{{Part: "database", Detail: err.Error()}}, nil
	} else if err != nil {
		return nil, err
	}
	unlock, err := w.lockIfPossible(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return w.faults(ctx), ctx.Err()
}

func (w *writer) faults(ctx context.Context) (found []Fault) {
	note := func(part, path, detail string) { found = append(found, Fault{part, path, detail}) }
	err := w.db.Read(ctx, func(tx *store.Tx) error {
		structure, err := tx.Structure()
		for _, detail := range structure {
			note("database", "", detail)
		}
		if err != nil {
			return err
		}
		files, err := tx.Files()
		if err != nil {
			return err
		}
		for i, f := range files {
			w.req.OnProgress(Progress{Stage: StageChecking, Done: i, Total: len(files), Path: f.Path})
			if documents, passages, err := tx.CheckFile(f.ID); err != nil {
				return err
			} else if !documents {
				note("documents", f.Path, "the stored text does not match its hash")
			} else if !passages {
				note("passages", f.Path, "the passages do not match the stored text")
			}
		}
		if bad, err := tx.BadVectors(); err != nil {
			return err
		} else if len(bad) > 0 {
			note("vectors", "", fmt.Sprintf("%d are of the wrong size or length", len(bad)))
		}
		if err = w.compareKeywords(ctx, tx); errors.Is(err, keyword.ErrUnusable) {
			note("keywords", "", err.Error())
			return nil
		}
		return err
	})
	if err != nil {
		note("database", "", err.Error())
	}
	if vector.GraphDamaged(w.path(graphFile)) {
		note("graph", "", graphFile+" fails its checksum")
	}
	return found
}

// compareKeywords checks that the keyword index holds just the passages that it should by now.
func (w *writer) compareKeywords(ctx context.Context, tx *store.Tx) error {
	held, state, err := w.keywords.Check(ctx)
	if err != nil {
		return err
	}
	ids, idsErr := tx.PassageIDs()
	removed, removedErr := tx.Removed()
	last, lastErr := tx.LastPassage()
	if err := errors.Join(idsErr, removedErr, lastErr); err != nil {
		return err
	}
	counted := len(held) == state.Passages
	held = slices.DeleteFunc(held, func(id int64) bool { _, gone := slices.BinarySearch(removed, id); return gone })
	due, _ := slices.BinarySearch(ids, state.Last+1)
	if !counted || !slices.Equal(held, ids[:due]) || state.Last < tx.Synced || state.Last > last {
		return fmt.Errorf("%w: it holds %d of %d passages", keyword.ErrUnusable, len(held), len(ids))
	}
	return nil
}
