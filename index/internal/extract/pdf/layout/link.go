package layout

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// linked ties each paragraph that opens a column to the one that it ends, past any
// footnotes and captions between them, and joins a table that goes on to its start.
func linked(blocks []*block) (out []*block) {
	for _, b := range blocks {
		if n := len(out); b.table != nil && b.top && n > 0 {
			i := n - 1
			for i > 0 && i > n-4 && out[i].table == nil && out[i].Size < 0.9*b.Size {
				i--
			}
			if t := out[i].table; t != nil && t.lastPage(out[i].page).Number == b.page.Number-1 && t.join(b.table, b.page) {
				continue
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

func (t *table) lastPage(first *Page) *Page {
	if len(t.turns) == 0 {
		return first
	}
	return t.turns[slices.Max(slices.Collect(maps.Keys(t.turns)))]
}

// join takes in a table at the top of the next page, if that repeats its header or has none.
func (t *table) join(next *table, page *Page) bool {
	head := max(t.head, 1+t.headerRow())
	same := func(a, b []cell) bool { return slices.EqualFunc(a, b, slices.Equal) }
	switch repeated := slices.IndexFunc(next.rows[:min(len(next.rows), head)], func(r []cell) bool { return same(r, t.rows[head-1]) }); {
	case repeated >= 0 && (t.head == 0 || slices.EqualFunc(t.rows[:head], next.rows[:repeated+1], same)):
		next.rows = next.rows[repeated+1:]
	case next.head > 0 || !next.continues(t):
		return false
	}
	if t.turns == nil {
		t.turns = map[int]*Page{}
	}
	t.turns[len(t.rows)], t.rows = page, append(t.rows, next.rows...)
	return true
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
		if i > 0 && before.columnOf(Box{X0: (c.X0 + c.X1) / 2, X1: (c.X0 + c.X1) / 2}) != i {
			return false
		}
	}
	return true
}

// headerRow returns the index of the first row that is more than a title.
func (t *table) headerRow() int {
	return max(0, slices.IndexFunc(t.rows, func(r []cell) bool { return filled(r) > 1 && 2*filled(r) >= len(r) }))
}

// withoutPageNumbers drops the numbers of the pages that a text had before it was set on these:
// lines of their own that count up. What follows one may end the paragraph before it.
func withoutPageNumbers(blocks []*block) (out []*block) {
	var numbered []*block
	for _, b := range blocks {
		if b.table == nil && len(b.lines) == 1 && len(b.lines[0]) < 16 && pageNumber.MatchString(b.lines[0]) {
			numbered = append(numbered, b)
		}
	}
	counts := func(i int) bool {
		number := func(b *block) int { return value(pageNumber.FindStringSubmatch(b.lines[0])[1]) }
		return i > 0 && i < len(numbered) && number(numbered[i]) == number(numbered[i-1])+1 && numbered[i].page.Number-numbered[i-1].page.Number <= 2
	}
	dropped, pages := map[*block]bool{}, map[*Page]bool{}
	for i, b := range numbered {
		if counts(i) || counts(i+1) {
			dropped[b], pages[b.page] = true, true
		}
	}
	if len(pages) < 2 || len(dropped) > 3*len(pages) {
		return blocks
	}
	for i, b := range blocks {
		if !dropped[b] {
			b.top = b.top || i > 0 && dropped[blocks[i-1]]
			out = append(out, b)
		}
	}
	return out
}
