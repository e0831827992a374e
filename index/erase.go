package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/internal/private"
)

// An Erasure is what is leaving the index, by Remove or because files were edited or deleted.
// It is valid during the call to Options.OnErase.
type Erasure struct {
	ctx  context.Context
	w    *writer
	tx   *store.Tx
	gone map[string]string
}

// Now returns the path that an indexed file or folder has now: its own, another if it
// has moved, or "" if it has left the index.
func (e *Erasure) Now(path string) string {
	if now, left := e.gone[path]; left && e.w.files[path].ID == 0 {
		return now
	}
	return path
}

// Blanker returns a function that, in any of some texts, blanks the words that only the erased text had.
func (e *Erasure) Blanker(texts []string) (func(string) string, error) {
	used, lost := keyword.Terms{}, keyword.Terms{}
	for _, s := range texts {
		used.Add(s)
	}
	if len(used) == 0 {
		return lost.Blank, nil
	}
	if err := e.tx.EachErased(func(text string) { lost.AddShared(used, text) }); err != nil {
		return nil, err
	}
	return lost.Blank, e.w.keywords.DropHeld(e.ctx, lost)
}

// eraseIfDue takes the words of what has left the index out of every file that may hold them.
// Repeating any part of it is harmless.
func (w *writer) eraseIfDue(ctx context.Context) error {
	due := false
	if err := w.db.Read(ctx, func(tx *store.Tx) error { due = tx.ScrubDue; return nil }); err != nil || !due {
		return err
	}
	w.req.OnProgress(Progress{Stage: StageRewriting})
	return each(ctx, w.checkKeywords, w.finishKeywords, w.eraseElsewhere, w.purgeKeywords,
		func(ctx context.Context) error { return w.writeFailed("the removal", w.db.Scrub(ctx)) },
		func(ctx context.Context) error {
			return w.write(ctx, "the removal", func(tx *store.Tx) error { return tx.SetScrubDue(false) })
		},
	)
}

func (w *writer) eraseElsewhere(ctx context.Context) error {
	if w.opts.OnErase == nil {
		return nil
	}
	return w.db.Read(ctx, func(tx *store.Tx) error {
		gone, err := tx.Gone()
		if err != nil {
			return err
		}
		return w.opts.OnErase(ctx, &Erasure{ctx, w, tx, gone})
	})
}

func (w *writer) purgeKeywords(ctx context.Context) error {
	err := w.keywords.Purge(ctx)
	if errors.Is(err, keyword.ErrUnusable) {
		return w.rebuildKeywords(ctx)
	}
	return w.writeFailed("the removal", err)
}

// sweep deletes what a writer that was killed has left, in the index's folder and outside it.
func (w *writer) sweep(context.Context) error {
	if out, err := os.ReadFile(w.path(packingFile)); err == nil {
		private.Sweep(string(out))
	}
	removePrefixed(filepath.Dir(w.dir), w.stagePrefix()) // in a shared folder, one may be another user's
	if err := removePrefixed(w.dir, databaseFile+".pack", databaseFile+".new", keywordDir+".new", keywordDir+".old", graphFile+".new", "."+pack.SumsFile, scratchDir); err != nil {
		return fmt.Errorf("what a stopped command left cannot be deleted: %w", err)
	}
	return nil
}

func removePrefixed(dir string, prefixes ...string) (err error) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry.Name(), prefix) }) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
