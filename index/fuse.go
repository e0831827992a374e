package index

import (
	"cmp"
	"slices"

	"github.com/gloss/gloss/index/internal/keyword"
)

const (
	// fusionDepth is how far down each ranking is read.
	fusionDepth = 100
	// rankOffset is the constant of reciprocal rank fusion, at its usual value.
	rankOffset = 60
)

func reciprocal(rank int) float64 { return 1 / float64(rankOffset+rank+1) }

// fuse joins two rankings by reciprocal rank. A passage that has no vector yet
// counts its keyword rank twice, so that it is not ranked down for being new.
func fuse(matches []keyword.Hit, near []ranked, hasVector func(passage int64) bool) []ranked {
	var fused []keyword.Hit
	at := map[int64]int{}
	for rank, m := range matches {
		if m.Score = reciprocal(rank); !hasVector(m.ID) {
			m.Score *= 2
		}
		at[m.ID] = len(fused)
		fused = append(fused, m)
	}
	for rank, n := range near {
		if i, ok := at[n.id]; ok {
			fused[i].Score += reciprocal(rank)
		} else {
			fused = append(fused, keyword.Hit{ID: n.id, Score: reciprocal(rank)})
		}
	}
	return exactFirst(fused)
}

// exactFirst orders hits by score, after adding the top score for each exact match that a hit has.
func exactFirst(hits []keyword.Hit) []ranked {
	top := 0.0
	for _, h := range hits {
		top = max(top, h.Score)
	}
	out := make([]ranked, len(hits))
	for i, h := range hits {
		out[i] = ranked{h.ID, h.Score + top*float64(h.Exact)}
	}
	slices.SortStableFunc(out, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	return out
}
