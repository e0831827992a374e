package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/vector"
	"github.com/gloss/gloss/kernels/vec"
)

// embedBatch is how many passages are embedded, and committed, at once.
const embedBatch = 64

// embed drops the vectors that no passage has any more, and makes those that are missing.
func (w *writer) embed(ctx context.Context) error {
	var (
		total int
		stats store.VectorStats
	)
	err := w.db.Write(ctx, func(tx *store.Tx) (err error) {
		if err = tx.PruneVectors(); err != nil {
			return err
		}
		if total, err = tx.CountUnembedded(); err != nil {
			return err
		}
		stats, err = tx.VectorStats()
		return err
	})
	if err != nil || total == 0 || w.embedder == nil {
		return w.writeFailed("vectors", err)
	}
	for after, dims := int64(0), stats.Dims; ; {
		w.req.OnProgress(Progress{Stage: StageEmbedding, Done: w.report.Embedded, Total: total})
		var batch []store.Input
		err := w.db.Read(ctx, func(tx *store.Tx) (err error) {
			batch, err = tx.Unembedded(after, embedBatch)
			return err
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		after = batch[len(batch)-1].ID
		var keys []int64
		var texts []string
		for _, in := range batch {
			if !slices.Contains(keys, in.Key) {
				keys, texts = append(keys, in.Key), append(texts, in.Text())
			}
		}
		vectors, err := embedTexts(ctx, w.embedder, texts, false, dims)
		if err != nil {
			return fmt.Errorf("embed passages: %w; keyword search works, and `gloss sync` goes on from here", err)
		}
		dims = len(vectors[0])
		// Vectors are dear, so those that are made are stored even after a cancellation.
		err = w.db.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
			for i, v := range vectors {
				if err := tx.AddVector(keys[i], v); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return w.writeFailed("vectors", err)
		}
		w.report.Embedded += len(vectors)
	}
}

// embedTexts holds the embedder to its contract. Zero dims accepts any one length.
// A query, or a table's rows, may be longer than the embedder reads, and is clipped.
func embedTexts(ctx context.Context, e Embedder, texts []string, query bool, dims int) (_ [][]float32, err error) {
	for i := range texts {
		if texts[i], err = chunk.Clip(ctx, texts[i], e.Count); err != nil {
			return nil, err
		}
	}
	vectors, err := e.Embed(ctx, texts, query)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("the embedder gave %d vectors for %d texts", len(vectors), len(texts))
	}
	dims = cmp.Or(dims, len(vectors[0]))
	for _, v := range vectors {
		if len(v) != dims || dims == 0 {
			return nil, fmt.Errorf("the embedder gave a vector of %d dimensions where the index has %d", len(v), dims)
		}
		if square := float64(vec.Dot(v, v)); math.IsNaN(square) || math.IsInf(square, 0) {
			return nil, errors.New("the embedder gave a vector that is not made of numbers")
		}
	}
	return vectors, nil
}

// updateGraph keeps a graph for as long as the index is large enough to use one.
func (w *writer) updateGraph(ctx context.Context) error {
	return w.db.Read(ctx, func(tx *store.Tx) error {
		stats, err := tx.VectorStats()
		if err != nil {
			return err
		}
		if stats.Count < w.opts.GraphThreshold {
			return os.RemoveAll(w.path(graphFile))
		}
		return w.writeFailed("the graph", vector.UpdateGraph(ctx, w.path(graphFile), stats.Count, stats.Last, func() (*vector.Set, error) {
			w.req.OnProgress(Progress{Stage: StageLinking})
			set := new(vector.Set)
			return set, loadVectors(tx, set, stats.Count)
		}))
	})
}
