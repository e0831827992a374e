package index

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/store"
)

// put makes docs the documents of f, in one transaction. Those that are
// already stored, and were cut as they would be now, keep their passages.
func (w *writer) put(ctx context.Context, f store.File, docs []content.Document) error {
	if len(docs) > 0 {
		w.guessEmbedder(docs[0].Text)
	}
	cut, count := w.cutter()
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
		same[s.Digest] = f.Cut == cut
	}

	type cutDocument struct {
		content.Document
		passages []chunk.Passage
	}
	var fresh []cutDocument
	kept, written := map[string]int{}, 0 // by digest, the line that a kept document is on now
	for _, doc := range docs {
		if doc.Title == "" || doc.Untitled {
			name := strings.ToValidUTF8(filepath.Base(f.Path), "\uFFFD")
			doc.Title, doc.Untitled = strings.TrimSuffix(name, filepath.Ext(name)), true
		}
		if digest := store.Digest(doc); same[digest] {
			kept[digest] = doc.Line
			continue
		}
		passages, err := chunk.Split(ctx, doc, count)
		if err != nil {
			return fmt.Errorf("cut %s into passages: %w", f.Path, err)
		}
		fresh, written = append(fresh, cutDocument{doc, passages}), written+len(passages)
	}

	f.Cut, f.Documents = cut, len(docs)
	err = w.write(ctx, f.Path, func(tx *store.Tx) error {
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
		return err
	}
	w.mirror(f)
	w.report.Passages += written
	w.unsynced += written
	return nil
}

// recut cuts again, from their stored text, the files that another chunker cut
// or that were measured in other tokens than the embedder's.
func (w *writer) recut(ctx context.Context) error {
	now, _ := w.cutter()
	stale := slices.DeleteFunc(slices.Sorted(maps.Keys(w.files)), func(path string) bool {
		f := w.files[path]
		return f.Documents == 0 || f.Cut == now || w.embedder == nil && f.Cut.Chunker == now.Chunker
	})
	for i, path := range stale {
		w.req.OnProgress(Progress{Stage: StageReading, Done: i, Total: len(stale), Path: path})
		docs, err := w.documents(ctx, w.files[path])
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

func (w *writer) documents(ctx context.Context, f store.File) (docs []content.Document, err error) {
	err = w.db.Read(ctx, func(tx *store.Tx) error {
		docs, err = tx.Documents(f.ID)
		return err
	})
	return docs, err
}
