package vector

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/gloss/gloss/kernels/vec"
)

const (
	degree    = 16  // links that a new node gets on each layer
	maxDegree = 32  // links that a node may gather
	beam      = 100 // candidates weighed for a new node's links
	// twin is the similarity of vectors that are as good as identical. Were
	// they to spend their links on one another, they would form an island.
	twin = 0.99999
)

// links holds, by row and then by layer, the rows that a row is linked to. It
// covers the first rows of a Set.
type links [][][]int32

// entry returns the first row of the top layer.
func (l links) entry() int {
	top := 0
	for row := range l {
		if len(l[row]) > len(l[top]) {
			top = row
		}
	}
	return top
}

// A builder inserts rows as Malkov and Yashunin describe.
type builder struct {
	set     *Set
	links   links
	entry   int
	visited []int // by row, the last search that reached it
	search  int
}

// extend links the rows of s that l lacks, until ctx is done.
func extend(ctx context.Context, s *Set, l links) links {
	b := builder{set: s, links: l, entry: l.entry(), visited: make([]int, s.Len())}
	for len(b.links) < s.Len() && ctx.Err() == nil {
		b.insert(len(b.links))
	}
	return b.links
}

func (b *builder) insert(row int) {
	// One row in 16 rises to each further layer.
	layers := 1 + bits.TrailingZeros64(rand.NewPCG(uint64(b.set.ids[row]), 1).Uint64())/4
	b.links = append(b.links, make([][]int32, layers))
	if row == 0 {
		return
	}
	from := b.entry
	for layer := len(b.links[b.entry]) - 1; layer >= 0; layer-- {
		if layer >= layers {
			from = b.nearest(row, from, layer, 1)[0].Row
			continue
		}
		near := b.nearest(row, from, layer, beam)
		from = near[0].Row
		b.links[row][layer] = b.diverse(near, degree)
		for _, other := range b.links[row][layer] {
			b.link(int(other), row, layer)
		}
	}
	if layers > len(b.links[b.entry]) {
		b.entry = row
	}
}

// nearest searches one layer, best first, for the k rows nearest to row.
func (b *builder) nearest(row, from, layer, k int) []vec.Match {
	query := b.set.at(row)
	top, frontier := vec.Top{K: k}, vec.Top{K: k}
	b.search++
	visit := func(r int) {
		if b.visited[r] == b.search {
			return
		}
		b.visited[r] = b.search
		if m := b.set.match(r, query); top.Offer(m) {
			frontier.Offer(m)
		}
	}
	visit(from)
	for len(frontier.Best) > 0 && frontier.Best[0].Score >= top.Best[len(top.Best)-1].Score {
		next := frontier.Best[0].Row
		frontier.Best = slices.Delete(frontier.Best, 0, 1)
		for _, r := range b.links[next][layer] {
			visit(int(r))
		}
	}
	return top.Best
}

// diverse picks up to n of the candidates, which are in order, passing over
// those that a picked one already leads to. That keeps clusters connected.
func (b *builder) diverse(candidates []vec.Match, n int) []int32 {
	var picked []int32
	for _, c := range candidates {
		v := b.set.at(c.Row)
		covered := slices.ContainsFunc(picked, func(p int32) bool { return b.set.match(int(p), v).Score > min(c.Score, twin) })
		if !covered {
			if picked = append(picked, int32(c.Row)); len(picked) == n {
				break
			}
		}
	}
	return picked
}

func (b *builder) link(from, to, layer int) {
	list := append(b.links[from][layer], int32(to))
	if len(list) > maxDegree {
		candidates := make([]vec.Match, len(list))
		for i, r := range list {
			candidates[i] = b.set.match(int(r), b.set.at(from))
		}
		slices.SortFunc(candidates, func(x, y vec.Match) int { return cmp.Compare(y.Score, x.Score) })
		list = b.diverse(candidates, maxDegree)
	}
	b.links[from][layer] = list
}
