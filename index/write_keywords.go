package index

import (
	"context"
	"errors"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/index/internal/store"
)

// keywordBatch is how many passages enter the keyword index at once. A search
// reads as many from the store itself, so a file is found as soon as it is in.
const keywordBatch = 1000

// checkKeywords rebuilds a keyword index that cannot be read, that is ahead of
// the store, as after a power cut, or that has lost what it once held.
func (w *writer) checkKeywords(ctx context.Context) error {
	state, err := w.keywords.State(ctx)
	if errors.Is(err, keyword.ErrUnusable) {
		return w.rebuildKeywords(ctx)
	} else if err != nil {
		return err
	}
	sound := false
	err = w.db.Read(ctx, func(tx *store.Tx) error {
		sound = tx.Synced <= state.Last && state.Last <= w.before
		return nil
	})
	if err != nil || sound {
		return err
	}
	return w.rebuildKeywords(ctx)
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
	return w.rebuildKeywords(ctx)
}

// syncKeywords applies the store's additions and removals. Repeating any part of it is harmless.
func (w *writer) syncKeywords(ctx context.Context) error {
	w.unsynced = 0
	return w.feedKeywords(ctx, func(feed func(*keyword.Index) error) error { return feed(w.keywords) })
}

// rebuildKeywords makes the keyword index anew, beside the one that readers use.
func (w *writer) rebuildKeywords(ctx context.Context) error {
	return w.feedKeywords(ctx, func(feed func(*keyword.Index) error) error { return w.keywords.Replace(ctx, feed) })
}

// feedKeywords hands use a function that lets a keyword index catch up with the store.
func (w *writer) feedKeywords(ctx context.Context, use func(feed func(*keyword.Index) error) error) error {
	return w.write(ctx, "keywords", func(tx *store.Tx) error {
		last, err := tx.LastPassage()
		if err != nil {
			return err
		}
		if err := use(func(k *keyword.Index) error { return w.feed(ctx, tx, k, last) }); err != nil {
			return err
		}
		return tx.SetSynced(last)
	})
}

func (w *writer) feed(ctx context.Context, tx *store.Tx, k *keyword.Index, last int64) error {
	state, err := k.State(ctx)
	if err != nil {
		return err
	}
	removed, err := tx.Removed()
	if err != nil {
		return err
	}
	for after := state.Last; after < last || len(removed) > 0; {
		if last-state.Last > 2*keywordBatch {
			w.req.OnProgress(Progress{Stage: StageIndexing, Done: int(after - state.Last), Total: int(last - state.Last)})
		}
		add, err := keywordPassages(tx, after)
		if err != nil {
			return err
		}
		if after = last; len(add) == keywordBatch {
			after = add[len(add)-1].ID
		}
		n := min(len(removed), 5*keywordBatch)
		if err := k.Apply(ctx, add, removed[:n], after); err != nil {
			return err
		}
		removed = removed[n:]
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
