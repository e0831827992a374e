package layout

import (
	"slices"
	"strings"
	"unicode"
)

// linked ties each paragraph that opens a column to the one that it ends, past any
// footnotes and captions between them, and gives a table that goes on its header.
func linked(blocks []*block) (out []*block) {
	for _, b := range blocks {
		if n := len(out); b.table != nil && b.top && n > 0 {
			i := n - 1
			for i > 0 && i > n-4 && out[i].table == nil && out[i].Size < 0.9*b.Size {
				i--
			}
			if t := out[i].table; t != nil && out[i].page.Number == b.page.Number-1 && b.table.continues(t) &&
				!slices.EqualFunc(t.header(), b.table.header(), slices.Equal) {
				b.table.rows = slices.Insert(b.table.rows, 0, t.header())
			}
		}
		if open := unfinished(out, b); open != nil {
			open.rest = b
		} else {
			out = append(out, b)
		}
	}
	return out
}

func unfinished(before []*block, b *block) *block {
	if !b.top || b.table != nil || b.item || b.level > 0 {
		return nil
	}
	for _, open := range slices.Backward(before[max(0, len(before)-20):]) {
		for open.rest != nil {
			open = open.rest
		}
		if open.level > 0 || open.table != nil || open.page.Number < b.page.Number-1 {
			break
		}
		if open.Size < b.Size && !open.sameSize(b.Style) {
			continue
		}
		last := open.lines[len(open.lines)-1]
		runsOn := open.full && len(open.lines) > 1 && !capitals(b.lines[0])
		if unicode.IsLower(first(b.lines[0])) {
			runsOn = open.full || strings.Count(last, " ") > 3 || final(last) == '-'
		}
		if runsOn && open.sameSize(b.Style) && !endsSentence(last) {
			return open
		}
		break
	}
	return nil
}

// continues reports whether t, at the top of a page, is more rows of the table before it.
func (t *table) continues(before *table) bool {
	if len(t.columns) != len(before.columns) {
		return false
	}
	for i, c := range t.columns {
		// Words above numbers are a header of its own.
		if len(t.rows) > 1 && worded(t.rows[0][i]) && numeric(t.rows[1][i]) && numeric(before.rows[len(before.rows)-1][i]) {
			return false
		}
		if before.columnOf(Box{X0: (c.X0 + c.X1) / 2, X1: (c.X0 + c.X1) / 2}) != i {
			return false
		}
	}
	return true
}

// header returns the first row that is more than a title.
func (t *table) header() []cell {
	return t.rows[max(0, slices.IndexFunc(t.rows, func(r []cell) bool { return filled(r) > 1 && 2*filled(r) >= len(r) }))]
}
