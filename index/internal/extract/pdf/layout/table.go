package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// A cell is its lines.
type cell []string

type table struct {
	columns []Box // only their x counts
	rows    [][]cell
	head    int           // how many of its rows are known to be its header
	turns   map[int]*Page // by the row at which it goes on to another page
}

func worded(c cell) bool { return slices.ContainsFunc(c, hasWord) }

func numeric(c cell) bool { return len(c) > 0 && !worded(c) }

func filled(cells []cell) int { return count(cells, func(c cell) bool { return len(c) > 0 }) }

// tableAt finds a table without a grid that begins at the first of rows, and returns
// how many of them it takes.
func tableAt(rows []row) (*table, int) {
	if len(rows[0]) < 2 {
		return nil, 0
	}
	n, widest, pitch := 1, rows[0], 0.0
	for ; n < len(rows); n++ {
		r, above := rows[n], rows[n-1][0]
		gap := r[0].Y1 - above.Y1
		if r[0].table != nil || gap > 4*above.Size || n > 2 && gap > 2.2*above.Size && gap > 1.7*pitch {
			break
		}
		if len(r) == 1 && (overlaps(r[0].Box, widest) > 1 || gap > 1.5*above.Size && (n+1 == len(rows) || len(rows[n+1]) == 1)) {
			break
		}
		if pitch = max(pitch, gap); len(r) >= len(widest) {
			widest = r
		}
	}
	// A last line at the left margin is the text that follows, unless it ends a cell.
	for ; len(rows[n-1]) == 1 && rows[n-1][0].X0 < widest[0].X1 && !unicode.IsLower(first(rows[n-1][0].text)); n-- {
	}
	t := &table{columns: columnsOf(rows[:n])}
	if len(t.columns) < 2 {
		return nil, 0
	}
	spans, astray, full := 0, 0, 0
	for i, r := range rows[:n] {
		cells := make([]cell, len(t.columns))
		for _, s := range r {
			c := t.columnOf(s.Box)
			if spans++; len(cells[c]) > 0 {
				astray++
				cells[c][0] = spaced(cells[c][0], s.text)
			} else {
				cells[c] = cell{s.text}
			}
		}
		if filled(cells) > 1 {
			full++
		}
		if i > 0 && r[0].Y1-rows[i-1][0].Y1 < 1.5*r[0].Size && wraps(cells, long(rows[i-1][0])) {
			for c, more := range cells {
				t.rows[len(t.rows)-1][c] = append(t.rows[len(t.rows)-1][c], more...)
			}
		} else {
			t.rows = append(t.rows, cells)
		}
	}
	// Clauses whose letters hang in the margin are prose.
	lettered := len(t.columns) == 2 && !slices.ContainsFunc(t.rows, func(r []cell) bool { return len(r[0]) > 0 && !isMarker(r[0][0]) })
	if lettered || 6*astray > spans || !t.plausible(full) {
		return nil, 0
	}
	return t, n
}

// plausible reports whether a table, with some rows of several cells, is more than
// a chance alignment of formulas or of the labels in a drawing.
func (t *table) plausible(full int) bool {
	cells := slices.Concat(t.rows...)
	n := filled(cells)
	words := count(cells, worded)
	formulas := count(cells, func(c cell) bool { return len(c) > 0 && strings.ContainsAny(c[0], "=⇒⇔→∈∪∩⊆∂∑∫") })
	switch {
	case len(t.rows) < 2 || full < 2 || 4*formulas > n:
		return false
	case full == 2:
		return n >= 6 && words > 0 && 4*n >= 3*len(cells)
	}
	return 5*words >= n || 3*n >= 2*len(cells)
}

// wraps reports whether cells are the second lines of those above them, the first of
// which may be a line of prose.
func wraps(cells []cell, underProse bool) bool {
	for _, c := range cells {
		if len(c) > 0 && !hasWord(c[0]) {
			return false
		}
	}
	lower := !slices.ContainsFunc(cells, func(c cell) bool { return len(c) > 0 && !unicode.IsLower(first(c[0])) })
	if len(cells[0]) == 0 {
		return lower || 2*filled(cells) <= len(cells)
	}
	return lower && (underProse || filled(cells) == 1)
}

// columnsOf returns the strips that text covers. The fullest rows say where they are,
// and a span across two of them is a merged cell.
func columnsOf(rows []row) (columns []Box) {
	for _, r := range slices.SortedStableFunc(slices.Values(rows), func(a, b row) int { return cmp.Compare(len(b), len(a)) }) {
		for _, s := range r {
			touches := func(c Box) bool { return c.X0 < s.X1 && s.X0 < c.X1 }
			switch i := slices.IndexFunc(columns, touches); {
			case i < 0:
				columns = append(columns, s.Box)
			case count(columns, touches) == 1:
				columns[i] = columns[i].union(s.Box)
			}
		}
	}
	slices.SortFunc(columns, func(a, b Box) int { return cmp.Compare(a.X0, b.X0) })
	// A header that is set left above numbers that are set right does not touch them.
	for i := len(columns) - 1; i > 0; i-- {
		a, b := columns[i-1], columns[i]
		both := count(rows, func(r row) bool { return overlaps(a, r) > 0 && overlaps(b, r) > 0 })
		if both == 0 && overlaps(a, rows[0])+overlaps(b, rows[0]) == 1 && min(a.Height(), b.Height()) < rows[0][0].Size && len(columns) > len(rows[0]) {
			columns = slices.Replace(columns, i-1, i+1, a.union(b))
		}
	}
	// Gaps that do not line up are loose spaces in justified text.
	if 3*count(rows, func(r row) bool {
		return slices.ContainsFunc(r, func(s span) bool {
			return count(columns, func(c Box) bool { return c.X0 < s.X1 && s.X0 < c.X1 }) > 1
		})
	}) > len(rows) {
		return nil
	}
	return columns
}

func overlaps(b Box, r row) int {
	return count(r, func(s span) bool { return s.X0 < b.X1 && b.X0 < s.X1 })
}

// columnOf returns the first column that a box touches, or else the nearest.
func (t *table) columnOf(b Box) (column int) {
	least := math.Inf(1)
	for i, c := range t.columns {
		if distance := max(0, c.X0-b.X1, b.X0-c.X1); distance < least {
			column, least = i, distance
		}
	}
	return column
}
