package layout

import (
	"slices"
	"sort"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// withGrids replaces the spans inside each grid of rules with one that holds a table.
func withGrids(spans []span, across, down []Box) []span {
	for len(across) > 0 {
		var h, v []Box
		h, across = []Box{across[0]}, slices.Clone(across[1:])
		down = slices.Clone(down)
		for i, j := 0, 0; i < len(h) || j < len(v); {
			for ; i < len(h); i++ {
				v, down = meeting(h[i], v, down)
			}
			for ; j < len(v); j++ {
				h, across = meeting(v[j], h, across)
			}
		}
		if len(h) >= 2 && len(v) >= 1 {
			spans = withGrid(spans, h, v)
		}
	}
	return spans
}

// meeting moves the rules that touch r from rest to found.
func meeting(r Box, found, rest []Box) (_, _ []Box) {
	rest = slices.DeleteFunc(rest, func(o Box) bool {
		meets := o.X0 <= r.X1+slack && r.X0 <= o.X1+slack && o.Y0 <= r.Y1+slack && r.Y0 <= o.Y1+slack
		if meets {
			found = append(found, o)
		}
		return meets
	})
	return found, rest
}

func withGrid(spans []span, across, down []Box) []span {
	frame := across[0]
	var xs, ys []float64
	for _, r := range across {
		frame, ys = frame.union(r), append(ys, r.Y0)
	}
	for _, r := range down {
		frame, xs = frame.union(r), append(xs, r.X0)
	}
	xs, ys = edges(append(xs, frame.X0, frame.X1)), edges(append(ys, frame.Y0, frame.Y1))
	var inside, outside []span
	for _, s := range spans {
		if x, y := s.centre(); s.table == nil && x > xs[0] && x < xs[len(xs)-1] && y > ys[0] && y < ys[len(ys)-1] {
			inside = append(inside, s)
		} else {
			outside = append(outside, s)
		}
	}
	if len(inside) < 3 || len(xs) < 3 || len(xs)*len(ys) > 20_000 {
		return spans
	}
	t := &table{rows: make([][]cell, len(ys)-1)}
	for j := range t.rows {
		t.rows[j] = make([]cell, len(xs)-1)
	}
	open := func(i, j int) bool { // nothing parts a cell from the one above it
		x := (xs[i] + xs[i+1]) / 2
		return j > 0 && !slices.ContainsFunc(across, func(r Box) bool { return r.Y0 >= ys[j] && r.Y0 <= ys[j]+slack && r.X0 < x && r.X1 > x })
	}
	lines, split := rowsOf(inside), 0
	for _, line := range lines {
		before := -1
		for _, s := range line {
			x, y := s.centre()
			i, j := sort.SearchFloat64s(xs, x)-1, sort.SearchFloat64s(ys, y)-1
			for i > 0 && !ruled(down, xs[i], xs[i]+slack, y) {
				i--
			}
			for open(i, j) {
				j--
			}
			if n := len(t.rows[j][i]); i == before && n > 0 {
				t.rows[j][i][n-1] = spaced(t.rows[j][i][n-1], s.text)
				split++
			} else {
				t.rows[j][i] = append(t.rows[j][i], s.text)
			}
			before = i
		}
	}
	// A frame round a page, or rules between only some rows or columns, say too little.
	full := count(t.rows, func(r []cell) bool { return filled(r) >= 2 })
	if full == 0 || full == 1 && len(lines) > 3 || 2*split > len(lines) || slices.ContainsFunc(t.rows, stacked) {
		return spans
	}
	for j, cells := range t.rows {
		for i := range cells {
			if open(i, j) {
				cells[i] = t.rows[j-1][i]
			} else if i > 0 && len(cells[i]) == 0 && len(cells[i-1]) > 0 && !ruled(down, xs[i], xs[i]+slack, (ys[j]+ys[j+1])/2) {
				cells[i] = cell{content.Spanned}
			}
		}
	}
	for i := range xs[1:] {
		t.columns = append(t.columns, Box{X0: xs[i], X1: xs[i+1]})
	}
	t.rows = slices.DeleteFunc(t.rows, func(r []cell) bool { return filled(r) == 0 })
	return append(outside, span{Box: frame, Style: Style{Size: sizes{}.add(inside).body()}, order: inside[0].order, table: t})
}

// stacked reports whether the cells are really many rows with no rule between them.
func stacked(cells []cell) bool {
	return count(cells, func(c cell) bool { return len(c) >= 3 && numeric(c) }) > 0 && count(cells, func(c cell) bool { return len(c) >= 3 }) >= 2
}

func edges(at []float64) (out []float64) {
	slices.Sort(at)
	for _, v := range at {
		if len(out) == 0 || v-out[len(out)-1] > slack {
			out = append(out, v)
		}
	}
	return out
}
