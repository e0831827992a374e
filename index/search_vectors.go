package index

import (
	"context"
	"fmt"
	"slices"

	"github.com/gloss/gloss/index/internal/vector"
	"github.com/gloss/gloss/kernels/vec"
)

// A probe is a query's vector, and those in scope that it is compared with.
type probe struct {
	*vectorTable
	scope *selection
	query []float32
	rows  []int
	links *vector.Graph // nil for the exact scan
}

func (x *Index) newProbe(ctx context.Context, r reading, text string) (*probe, error) {
	embedder := x.embedderOf(r.Embedder)
	if embedder == nil {
		return nil, x.embedderChanged(r.Embedder)
	}
	table, err := x.vectors.load(r.Tx)
	if err != nil {
		return nil, err
	}
	queries, err := embedTexts(ctx, embedder, []string{text}, true, table.dims)
	if err != nil {
		return nil, fmt.Errorf("embed the query: %w", err)
	}
	p := &probe{vectorTable: table, scope: r.selection, query: queries[0], rows: table.live}
	if r.docs != nil {
		p.rows = nil
		for _, id := range r.passages {
			if row, ok := table.rowOf[id]; ok {
				p.rows = append(p.rows, row)
			}
		}
		slices.Sort(p.rows)
		p.rows = slices.Compact(p.rows)
	} else if len(p.rows) >= x.opts.GraphThreshold {
		p.links, err = table.graph.load(x.path(graphFile), &table.set)
	}
	return p, err
}

// nearest returns the k passages that are nearest to the query.
func (p *probe) nearest(k int) (near []ranked) {
	var matches []vec.Match
	if p.links != nil {
		matches = p.links.Search(&p.set, p.query, k, func(row int) bool { return len(p.passages[row]) > 0 })
	}
	if len(matches) < k {
		matches = p.set.Scan(p.query, p.rows, k)
	}
	for _, m := range matches {
		for _, id := range p.passages[m.Row] {
			if p.scope.hasPassage(id) && len(near) < k {
				near = append(near, ranked{id, float64(m.Score)})
			}
		}
	}
	return near
}

func (p *probe) hasVector(passage int64) bool {
	_, ok := p.rowOf[passage]
	return ok
}
