package index

import (
	"context"
	"errors"
	"fmt"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/index/internal/store"
)

// keywordBatch is how many passages enter the keyword index at once. A search
// reads as many from the store itself, so a file is found as soon as it is in.
const keywordBatch = 1000

// checkKeywords empties a keyword index that cannot be read, that is ahead of
// the store, as after a power cut, or that has lost what it once held.
func (w *writer) checkKeywords(ctx context.Context) error {
	state, err := w.keywords.State(ctx)
	if errors.Is(err, keyword.ErrUnusable) {
		return w.keywords.Reset(ctx)
	} else if err != nil {
		return err
	}
	return w.db.Read(ctx, func(tx *store.Tx) error {
		last, err := tx.LastPassage()
		if err == nil && (state.Last > last || state.Last < tx.Synced) {
			return w.keywords.Reset(ctx)
		}
		return err
	})
}

func (w *writer) syncKeywordsIfDue(ctx context.Context) error {
	if w.unsynced < keywordBatch {
		return nil
	}
	return w.syncKeywords(ctx)
}

// finishKeywords lets the keyword index catch up, and rebuilds it if it then disagrees with the store.
func (w *writer) finishKeywords(ctx context.Context) error {
	err := w.syncKeywords(ctx)
	if err == nil {
		err = w.db.Read(ctx, func(tx *store.Tx) error {
			counts, err := tx.Count(nil)
			if err != nil {
				return err
			}
			state, err := w.keywords.State(ctx)
			if err == nil && state.Passages != counts.Passages {
				return keyword.ErrUnusable
			}
			return err
		})
	}
	if !errors.Is(err, keyword.ErrUnusable) {
		return err
	}
	if err := w.keywords.Reset(ctx); err != nil {
		return err
	}
	return w.syncKeywords(ctx)
}

// syncKeywords applies the store's additions and removals. Repeating any part of it is harmless.
func (w *writer) syncKeywords(ctx context.Context) error {
	w.unsynced = 0
	err := w.db.Write(ctx, func(tx *store.Tx) error {
		state, err := w.keywords.State(ctx)
		if err != nil {
			return err
		}
		removed, err := tx.Removed()
		if err != nil {
			return err
		}
		for after := state.Last; ; {
			add, err := keywordPassages(tx, after)
			if err != nil {
				return err
			}
			if len(add) == 0 && len(removed) == 0 {
				return tx.SetSynced(after)
			}
			n := min(len(removed), 5*keywordBatch)
			if err := w.keywords.Apply(ctx, add, removed[:n]); err != nil {
				return err
			}
			if removed = removed[n:]; len(add) > 0 {
				after = add[len(add)-1].ID
			}
		}
	})
	if err != nil {
		return fmt.Errorf("update the keyword index in %s: %w; run `gloss add` again", w.dir, err)
	}
	return nil
}

// keywordPassages returns the next batch of passages past an ID.
func keywordPassages(tx *store.Tx, after int64) ([]keyword.Passage, error) {
	inputs, err := tx.Inputs(after, keywordBatch)
	passages := make([]keyword.Passage, len(inputs))
	for i, in := range inputs {
		passages[i] = keyword.Passage{ID: in.ID, Text: in.Text()}
	}
	return passages, err
}
