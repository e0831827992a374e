package vector

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/coder/hnsw"

	"github.com/gloss/gloss/kernels/vec"
)

// A search visits at least minVisits nodes, and visitsPerHit for each hit asked for.
const (
	minVisits    = 2000
	visitsPerHit = 30
)

// A Graph searches the first rows of the Set that it was loaded for, or of
// that Set grown longer. It is safe for concurrent use.
//
// A node's value is not its vector but the bits of its row number, so that
// vectors are held once.
type Graph struct {
	hnsw hnsw.Graph[int]
	rows int
}

// LoadGraph reads the graph at path. It returns nil if there is none of use.
func LoadGraph(path string, s *Set) (*Graph, error) {
	l, lost := readGraphFile(path).linksFor(s)
	if len(l) == 0 || lost > s.Len()/10 {
		return nil, nil
	}
	g := &Graph{rows: len(l)}
	return g, g.hnsw.Import(bytes.NewReader(l.export()))
}

// Search returns about the k nearest to query of the rows that are live, best
// first. Rows that are newer than the graph are scanned.
func (g *Graph) Search(s *Set, query []float32, k int, live func(row int) bool) []vec.Match {
	top, seen := vec.Top{K: k}, map[int]bool{}
	score := func(row int) float32 {
		m := s.match(row, query)
		if !seen[row] && live(row) {
			seen[row] = top.Offer(m)
		}
		return m.Score
	}
	// The library takes its k as the number of nodes to visit, and does not
	// return the best that it saw. So they are collected as they are measured.
	visits := max(minVisits, k*visitsPerHit)
	h := g.hnsw
	h.EfSearch = visits
	h.Distance = func(node, _ []float32) float32 { return 1 - score(int(math.Float32bits(node[0]))) }
	h.Search([]float32{0}, visits)
	for row := g.rows; row < s.Len(); row++ {
		score(row)
	}
	return top.Best
}

// export encodes l in version 1 of the format that hnsw.Graph.Import reads.
func (l links) export() []byte {
	var out []byte
	number := func(n int) { out = binary.AppendVarint(out, int64(n)) }
	node := func(row int, neighbours []int32) {
		number(row)
		number(1)
		out = binary.LittleEndian.AppendUint32(out, uint32(row))
		number(len(neighbours))
		for _, n := range neighbours {
			number(int(n))
		}
	}
	const distance = "cosine" // replaced for each search
	number(1)
	number(maxDegree)
	out = binary.LittleEndian.AppendUint64(out, math.Float64bits(1.0/degree))
	number(minVisits)
	number(len(distance))
	out = append(out, distance...)

	entry := l.entry()
	number(len(l[entry]) + 1)
	for layer := range l[entry] {
		var rows []int
		for row := range l {
			if layer < len(l[row]) {
				rows = append(rows, row)
			}
		}
		number(len(rows))
		for _, row := range rows {
			node(row, l[row][layer])
		}
	}
	// The library enters at a random node of the top layer. One of a single node makes searches repeatable.
	number(1)
	node(entry, nil)
	return out
}
