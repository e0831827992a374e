package vector

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gloss/gloss/kernels/vec"
)

// point returns a unit vector near one of 50 centres.
func point(r *rand.Rand) []float32 {
	centre := rand.New(rand.NewPCG(r.Uint64N(50), 0))
	v := make([]float32, 32)
	for i := range v {
		v[i] = float32(centre.NormFloat64() + 0.7*r.NormFloat64())
	}
	length := float32(math.Sqrt(float64(vec.Dot(v, v))))
	for i := range v {
		v[i] /= length
	}
	return v
}

func TestGraphAgreesWithScan(t *testing.T) {
	const n = 4 * minVisits
	r, path := rand.New(rand.NewPCG(1, 1)), filepath.Join(t.TempDir(), "graph")
	points := make([][]float32, n)
	for i := range points {
		points[i] = point(r)
	}
	// The graph is built, then loses rows and grows, and then falls behind its set.
	var s *Set
	for step, size := range []int{n / 2, n - 400, n} {
		s = new(Set)
		for i, p := range points[:size] {
			if step > 0 && i%20 == 0 {
				continue
			}
			if err := s.Append(int64(i+1), p, size); err != nil {
				t.Fatal(err)
			}
		}
		if size < n {
			if err := UpdateGraph(t.Context(), path, s.Len(), s.Last(), func() (*Set, error) { return s, nil }); err != nil {
				t.Fatal(err)
			}
		}
	}
	g, err := LoadGraph(path, s)
	if g == nil || err != nil {
		t.Fatal("no graph:", err)
	}
	var rows []int
	for row := 1; row < s.Len(); row += 2 {
		rows = append(rows, row)
	}
	agreed, visited := 0, 0
	for range 50 {
		query := point(r)
		exact := s.Scan(query, rows, 10)
		for _, m := range g.Search(s, query, 10, func(row int) bool { visited++; return row%2 == 1 }) {
			if slices.Contains(exact, m) {
				agreed++
			}
		}
	}
	if agreed < 490 || visited/50 > n/2 {
		t.Errorf("found %d of 500 neighbours, visiting %d of %d rows for each query", agreed, visited/50, s.Len())
	}
}
