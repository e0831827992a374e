package layout

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A block is a paragraph, an item, a heading or a table.
type block struct {
	Style
	page  *Page
	lines []string
	table *table
	item  bool
	level int    // of a heading
	full  bool   // its last line reaches the margin
	top   bool   // it opens a column
	rest  *block // the part of it that is in the next column or on the next page
}

// blocksOf reads one column.
func blocksOf(spans []span, across []Box) (blocks []*block) {
	var lines []span
	rows := withStatements(rowsOf(spans), across)
	for len(rows) > 0 {
		t, n := rows[0][0].table, 1
		if t == nil {
			t, n = tableAt(rows[:min(len(rows), 300)])
		}
		lines = append(lines, rows[0].line())
		lines[len(lines)-1].table = t
		rows = rows[max(n, 1):]
	}
	c := measure(lines)
	for i, line := range lines {
		item, _ := startsItem(line.text)
		if i == 0 || line.table != nil || lines[i-1].table != nil || !c.runsOn(blocks[len(blocks)-1], lines[i-1], line) {
			blocks = append(blocks, &block{Style: line.Style, table: line.table, item: (item || line.item) && line.table == nil, top: i == 0})
		}
		b := blocks[len(blocks)-1]
		b.lines, b.full = append(b.lines, line.text), long(line) && line.X1 > c.right-3*line.Size
		b.Bold, b.Italic = b.Bold && line.Bold, b.Italic && line.Italic
	}
	return blocks
}

// A column is what its lines have in common.
type column struct {
	right   float64 // margin
	leading float64 // in ems
	wrapped bool    // several lines reach the margin
}

func measure(lines []span) column {
	c := column{right: math.Inf(-1), leading: 1.2}
	var leadings []float64
	for i, line := range lines {
		if line.table != nil {
			continue
		}
		c.right = max(c.right, line.X1)
		if i > 0 && long(lines[i-1]) && !endsSentence(lines[i-1].text) && line.sameSize(lines[i-1].Style) {
			leadings = append(leadings, (line.Y1-lines[i-1].Y1)/line.Size)
		}
	}
	if slices.Sort(leadings); len(leadings) > 0 {
		c.leading = min(max(leadings[len(leadings)/3], 1.1), 2.4)
	}
	c.wrapped = count(lines, func(s span) bool { return long(s) && s.X1 > c.right-2*s.Size }) > 2
	return c
}

// runsOn reports whether a line belongs to the block whose last line is above it.
func (c column) runsOn(b *block, above, line span) bool {
	em := max(above.Size, line.Size)
	lower, ended := unicode.IsLower(first(line.text)), endsSentence(above.text)
	limit := 1.2*c.leading + 0.05
	if lower && !ended {
		limit += 0.3
	}
	if line.item || !line.sameSize(above.Style) || line.Y1-above.Y1 > limit*em || strings.Contains(above.text, " … ") && unicode.IsDigit(final(above.text)) {
		return false
	}
	word, _, _ := strings.Cut(line.text, " ")
	room := line.Width() * float64(len(word)) / float64(len(line.text))
	if wide(first(word)) {
		room = em
	}
	full := long(above) && above.X1+room+em > c.right
	if item, bullet := startsItem(line.text); item && (bullet || !full || ended || b.item && line.X0 < above.X0+0.5*em && (len(b.lines) == 1 || line.X0 < above.X0-0.5*em) || !c.wrapped || final(above.text) == ';') {
		return false
	}
	x, _ := line.centre()
	aboveX, _ := above.centre()
	switch indent := line.X0 - above.X0; {
	case lower && !ended && line.X0 < above.X1:
		return true
	case b.Bold != line.Bold && (b.Bold || ended):
		return false
	case b.Bold && !ended && math.Abs(x-aboveX) < 0.3*em && math.Abs(indent) > 0.3*em: // a centred title
		return true
	case indent > 0.7*em && (len(b.lines) > 1 || ended && !b.item):
		return false
	}
	return full && (c.wrapped || !ended) && (!capitals(above.text) || capitals(line.text))
}

func capitals(s string) bool {
	return strings.ContainsFunc(s, unicode.IsUpper) && !strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLower(r) || wide(r) })
}
