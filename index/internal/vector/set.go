// Package vector finds the nearest of a set of unit vectors, by an exact scan
// or through an HNSW graph.
//
// coder/hnsw searches the graph. Its links are chosen here and handed over
// through Import, because those that its own Add chooses give poor recall.
package vector

import (
	"fmt"
	"slices"

	"github.com/gloss/gloss/kernels/vec"
)

// A Set is a matrix whose rows are known by rising IDs. Rows are only ever
// appended, so a copy of a Set stays valid while the original grows.
type Set struct {
	dims int
	ids  []int64
	data []float32
}

// Len returns the number of rows.
func (s *Set) Len() int { return len(s.ids) }

// Last returns the highest ID, or 0.
func (s *Set) Last() int64 {
	if len(s.ids) == 0 {
		return 0
	}
	return s.ids[len(s.ids)-1]
}

// Row returns the row of an ID.
func (s *Set) Row(id int64) (int, bool) { return slices.BinarySearch(s.ids, id) }

// Append copies in a vector whose ID is past Last. Expected is the number of
// rows to make room for when this is the first.
func (s *Set) Append(id int64, v []float32, expected int) error {
	if len(s.ids) == 0 {
		s.dims, s.data = len(v), make([]float32, 0, expected*len(v))
	}
	if len(v) != s.dims || len(v) == 0 {
		return fmt.Errorf("vector %d has %d dimensions where the others have %d", id, len(v), s.dims)
	}
	s.ids, s.data = append(s.ids, id), append(s.data, v...)
	return nil
}

// Scan returns the k of rows that are nearest to query, best first.
func (s *Set) Scan(query []float32, rows []int, k int) []vec.Match {
	top := vec.Top{K: k}
	for _, row := range rows {
		top.Offer(s.match(row, query))
	}
	return top.Best
}

func (s *Set) at(row int) []float32 { return s.data[row*s.dims : (row+1)*s.dims] }

func (s *Set) match(row int, query []float32) vec.Match {
	return vec.Match{Row: row, Score: vec.Dot(s.at(row), query)}
}
