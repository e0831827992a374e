// Package vec compares vectors, with AVX2 where the processor has it.
//
// Only package engine is Gloss's supported Go API.
package vec

import (
	"slices"
	"sort"

	"github.com/viterin/vek/vek32"
)

// Dot returns the inner product of two vectors of one non-zero length.
func Dot(a, b []float32) float32 { return vek32.Dot(a, b) }

// A Match is a row of the caller's matrix and its similarity to a query.
type Match struct {
	Row   int
	Score float32
}

// Top keeps the K best of the matches offered to it. K must be positive.
type Top struct {
	K    int
	Best []Match // best first; of equal scores, the one offered first
}

// Offer adds m if it is among the K best so far, and reports whether it is.
func (t *Top) Offer(m Match) bool {
	if len(t.Best) == t.K {
		if m.Score <= t.Best[t.K-1].Score {
			return false
		}
		t.Best = t.Best[:t.K-1]
	}
	at := sort.Search(len(t.Best), func(i int) bool { return t.Best[i].Score < m.Score })
	t.Best = slices.Insert(t.Best, at, m)
	return true
}
