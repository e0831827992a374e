package index

import (
	"context"
	"fmt"
	"slices"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/kernels/vec"
)

// nearest ranks by vector the passages in scope, and tells which passages have a vector.
func (x *Index) nearest(ctx context.Context, r reading, scope []int64, text string, k int) ([]ranked, func(int64) bool, error) {
	if r.Embedder != x.opts.Embedder.Fingerprint() {
		return nil, nil, x.embedderChanged(r.Embedder)
	}
	v, err := x.vectors.load(r.Tx)
	if err != nil {
		return nil, nil, fmt.Errorf("load the vectors of %s: %w", x.dir, err)
	}
	text, err = chunk.Clip(ctx, text, x.opts.Embedder.Count)
	if err != nil {
		return nil, nil, err
	}
	queries, err := x.embedTexts(ctx, []string{text}, true, v.dims)
	if err != nil {
		return nil, nil, fmt.Errorf("embed the query: %w", err)
	}

	rows := v.live
	if r.files != nil {
		rows = nil
		for _, id := range scope {
			if row, ok := v.rowOf[id]; ok {
				rows = append(rows, row)
			}
		}
		slices.Sort(rows)
		rows = slices.Compact(rows)
	}
	var matches []vec.Match
	if r.files == nil && len(rows) >= x.opts.GraphThreshold {
		graph, err := v.graph.load(x.path(graphFile), &v.set)
		if err != nil {
			return nil, nil, err
		}
		if graph != nil {
			matches = graph.Search(&v.set, queries[0], k, func(row int) bool { return len(v.passages[row]) > 0 })
		}
	}
	if len(matches) < k {
		matches = v.set.Scan(queries[0], rows, k)
	}

	var near []ranked
	for _, m := range matches {
		for _, id := range v.passages[m.Row] {
			if _, in := slices.BinarySearch(scope, id); (in || r.files == nil) && len(near) < k {
				near = append(near, ranked{id, float64(m.Score)})
			}
		}
	}
	return near, func(id int64) bool { _, ok := v.rowOf[id]; return ok }, nil
}
