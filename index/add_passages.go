package index

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/store"
)

// put makes docs the documents of f, in one transaction. Those that are
// already stored, and were cut as they would be now, keep their passages.
func (w *writer) put(ctx context.Context, f store.File, docs []extract.Document) error {
	var stored []store.Summary
	err := w.db.Read(ctx, func(tx *store.Tx) (err error) {
		stored, err = tx.Summaries(f.ID)
		return err
	})
	if err != nil {
		return err
	}
	same := map[string]bool{}
	for _, s := range stored {
		same[s.Digest] = f.Cut == w.cut
	}

	type cutDocument struct {
		extract.Document
		passages []chunk.Passage
	}
	var fresh []cutDocument
	kept, written := map[string]int{}, 0 // by digest, the line that a kept document is on now
	for _, doc := range docs {
		if digest := store.Digest(doc); same[digest] {
			kept[digest] = doc.Line
			continue
		}
		passages, err := chunk.Split(ctx, doc, w.count)
		if err != nil {
			return fmt.Errorf("cut %s into passages: %w", f.Path, err)
		}
		fresh, written = append(fresh, cutDocument{doc, passages}), written+len(passages)
	}

	f.Cut = w.cut
	err = w.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.PutFile(&f); err != nil {
			return err
		}
		for _, s := range stored {
			var err error
			if line, ok := kept[s.Digest]; !ok {
				err = tx.RemoveDocument(s.ID)
			} else if line != s.Line {
				err = tx.MoveDocument(s.ID, line)
			}
			if err != nil {
				return err
			}
		}
		for _, doc := range fresh {
			if err := tx.AddDocument(f, doc.Document, doc.passages); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return w.writeFailed(f.Path, err)
	}
	w.files[f.Path] = f
	w.report.Passages += written
	w.unsynced += written
	return nil
}

// recut cuts again, from their stored text, the files that another chunker cut
// or that were measured in other tokens than the embedder's.
func (w *writer) recut(ctx context.Context) error {
	stale := slices.DeleteFunc(slices.Sorted(maps.Keys(w.files)), func(path string) bool {
		cut := w.files[path].Cut
		return cut == w.cut || w.opts.Embedder == nil && cut.Chunker == w.cut.Chunker
	})
	for i, path := range stale {
		w.req.OnProgress(Progress{StageReading, i, len(stale), path})
		var docs []extract.Document
		err := w.db.Read(ctx, func(tx *store.Tx) error {
			stored, err := tx.Documents(w.files[path].ID)
			for _, d := range stored {
				docs = append(docs, d.Document)
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := w.put(ctx, w.files[path], docs); err != nil {
			return err
		}
		if err := w.syncKeywordsIfDue(ctx); err != nil {
			return err
		}
	}
	return nil
}
