package index

import (
	"context"
	"fmt"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/internal/text"
)

const (
	// foreignShare is the share of text in other languages than English that calls for the multilingual embedder.
	foreignShare = 0.1
	sampled      = 500 // passages
)

// embedderOf returns the embedder that has a fingerprint, or nil.
func (x *Index) embedderOf(fingerprint string) Embedder {
	for _, e := range []Embedder{x.opts.Multilingual, x.opts.Embedder} {
		if e != nil && e.Fingerprint() == fingerprint {
			return e
		}
	}
	return nil
}

// englishOnly reports whether a fingerprint is that of an embedder with a multilingual alternative.
func (x *Index) englishOnly(fingerprint string) bool {
	return x.opts.Multilingual != nil && x.opts.Multilingual.Fingerprint() != fingerprint && x.embedderOf(fingerprint) != nil
}

func (x *Index) embedderChanged(stored string) error {
	return fmt.Errorf("%w (%s, not %s); run `gloss add --reembed` to replace its vectors, or go back to that embedder; `gloss search --mode keyword` works meanwhile",
		ErrEmbedderChanged, stored, x.opts.Embedder.Fingerprint())
}

// settleEmbedder takes up the embedder that the index has, or leaves the choice to the text.
func (w *writer) settleEmbedder(ctx context.Context) error {
	if w.opts.Embedder == nil {
		return nil
	}
	if w.req.Multilingual {
		return w.setEmbedder(ctx, w.opts.Multilingual)
	}
	return w.db.Read(ctx, func(tx *store.Tx) error {
		_, vectors, err := tx.Holds()
		w.embedder = w.embedderOf(tx.Embedder)
		w.undecided = w.embedder == nil || w.englishOnly(tx.Embedder) && (w.req.Reembed || !vectors)
		if w.embedder == nil && vectors && !w.req.Reembed {
			return w.embedderChanged(tx.Embedder)
		}
		return err
	})
}

// guessEmbedder lets the first text stand for the rest, which must be cut by some embedder's tokens.
func (w *writer) guessEmbedder(first string) {
	if w.undecided && w.embedder == nil {
		w.embedder = w.embedderFor([]string{first[:min(len(first), 2000)]})
	}
}

func (w *writer) embedderFor(texts []string) Embedder {
	foreign, all := 0, 0
	for _, s := range texts {
		if all += len(s); !text.English(s) {
			foreign += len(s)
		}
	}
	if w.opts.Multilingual != nil && foreign > 0 && float64(foreign) >= foreignShare*float64(all) {
		return w.opts.Multilingual
	}
	return w.opts.Embedder
}

// chooseEmbedder decides by all the text, if that is still open. If it is not, it
// reports new text that the embedder cannot read.
func (w *writer) chooseEmbedder(ctx context.Context) error {
	after := w.before
	if w.undecided {
		after = 0
	} else if w.embedder == nil || !w.englishOnly(w.embedder.Fingerprint()) {
		return nil
	}
	var texts []string
	err := w.db.Read(ctx, func(tx *store.Tx) (err error) {
		texts, err = tx.Sample(after, sampled)
		return err
	})
	if err != nil || len(texts) == 0 {
		return err
	}
	if !w.undecided {
		w.report.NeedsMultilingual = !w.englishOnly(w.embedderFor(texts).Fingerprint())
		return nil
	}
	return w.setEmbedder(ctx, w.embedderFor(texts))
}

func (w *writer) setEmbedder(ctx context.Context, e Embedder) error {
	w.embedder, w.undecided = e, false
	return w.write(ctx, "the embedder", func(tx *store.Tx) error {
		if tx.Embedder == e.Fingerprint() {
			return nil
		}
		return tx.SetEmbedder(e.Fingerprint())
	})
}

// cutter says how passages are cut now, and returns what counts their tokens.
func (w *writer) cutter() (store.Cut, chunk.Counter) {
	if w.embedder == nil {
		return store.Cut{Chunker: chunk.Version}, chunk.Estimate
	}
	return store.Cut{Chunker: chunk.Version, Counter: w.embedder.Fingerprint()}, w.embedder.Count
}
