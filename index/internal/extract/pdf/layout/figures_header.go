package layout

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/internal/figure"
)

// A head is words above some columns of figures, from first to last.
type head struct {
	Box
	lines       cell
	first, last int
}

// period matches words that stand over several years or dates.
var period = regexp.MustCompile(`(?i)\b(?:ended|ending|as (?:of|at)|years?|months|weeks|quarter)\b|年度|截至`)

// header returns the rows of the header and where it starts. It takes the labels between that
// and the first figures into the body.
func (s *statement) header() (rows [][]cell, top int) {
	const mostLabels, mostLines = 4, 7
	near := func(i int) bool {
		return i >= 0 && s.rows[i][0].table == nil && s.rows[i+1][0].Y1-s.rows[i][0].Y1 < 3.2*s.rows[s.from][0].Size
	}
	bottom := s.from - 1
	for near(bottom) && s.isLabel(s.rows[bottom]) && s.from-bottom <= mostLabels && !s.isHeader(s.rows[bottom]) {
		bottom--
	}
	var corner cell
	var levels [][]head // from the bottom
	for top = bottom + 1; near(top-1) && bottom-top < mostLines; top-- {
		r := s.rows[top-1]
		if !s.isHeader(r) {
			// A line of the first column's own head may stand between two lines of the others'.
			if len(levels) == 0 || !s.isLabel(r) || !near(top-2) || !s.isHeader(s.rows[top-2]) || r[0].Y1-s.rows[top-2][0].Y1 > 1.3*r[0].Size {
				break
			}
		}
		for len(r) > 0 && !s.isOver(r[0]) {
			corner, r = slices.Insert(corner, 0, r[0].text), r[1:]
		}
		if len(r) > 0 {
			levels = s.stack(levels, r)
		}
	}
	if len(levels) == 0 {
		for top = s.from; near(top-1) && top-1 > bottom && s.rows[top-1][0].X0 <= s.rows[s.from][0].X0+1 && len(s.rows[top-1][0].text) < 60 && strings.HasSuffix(s.rows[top-1][0].text, ":"); {
			top--
		}
		s.from = top
		return nil, top
	}
	for s.from = bottom + 1; s.isLabel(s.rows[s.from]) && isScale(s.rows[s.from][0].text); s.from++ {
		corner = append(corner, s.rows[s.from][0].text)
	}
	for _, level := range slices.Backward(levels) {
		cells := make([]cell, 1+len(s.columns))
		for _, h := range level {
			for c := h.first + 1; c <= h.last; c++ {
				cells[1+c] = cell{content.Spanned}
			}
			cells[1+h.first] = h.lines
		}
		rows = append(rows, cells)
	}
	rows[len(rows)-1][0] = corner
	return rows, top
}

func isScale(s string) bool {
	_, note := figure.ScaleIn(s)
	return note != "" && len(note)+12 > len(s)
}

// isOver reports whether a span stands over the figures, and not over their labels.
func (s *statement) isOver(v span) bool {
	x, _ := v.centre()
	reach := 3 * v.Size
	if len(s.columns) > 1 { // a head is centred on its cell, whose figures keep to the right
		reach = max(reach, 0.7*(s.columns[1].X0-s.columns[0].X1))
	}
	return x > s.columns[0].X0-reach && v.X0 > s.columns[0].X0-14*v.Size
}

// isHeader reports whether a row has words over the figures, and is neither prose nor the page's title.
func (s *statement) isHeader(r row) bool {
	left, right := s.rows[s.from][0], s.columns[len(s.columns)-1].X1
	x, _ := r[0].centre()
	centred := len(r) == 1 && math.Abs(x-(left.X0+right)/2) < 3*left.Size && !period.MatchString(r[0].text)
	return s.isOver(r[len(r)-1]) && r[len(r)-1].X0 < right+4*left.Size && !centred && (len(r) > 1 || r[0].Size < 1.25*left.Size) && !isFigures(r) && !(len(r) == 1 && endsSentence(r[0].text) && long(r[0])) &&
		!slices.ContainsFunc(r, func(v span) bool { return !s.isOver(v) && v.X1 > s.columns[0].X1 })
}

// stack puts a line of heads above those found so far. One that stands over the same columns
// as the one under it is that one's first line.
func (s *statement) stack(levels [][]head, r row) [][]head {
	for i, v := range r {
		h := head{Box: v.Box, lines: cell{v.text}}
		var below *head
		n := 0
		for _, level := range slices.Backward(levels) {
			for j, o := range level {
				if o.X0 < v.X1 && v.X0 < o.X1 && (below == nil || o.last < below.first || o.first > below.last) {
					below, n = &level[j], n+1
				}
			}
		}
		var ruled bool
		if h.first, h.last, ruled = s.underlined(v, r); !ruled && n == 1 && (!period.MatchString(v.text) || len(r) > 1 && len(r) >= len(levels[len(levels)-1])) {
			h.first, h.last = below.first, below.last
		} else if !ruled {
			h.first, h.last = s.under(r, i, len(levels) == 0)
		}
		depth := 0
		for d, level := range levels {
			for j, o := range level {
				if o.first <= h.last && h.first <= o.last {
					depth, below = d+1, &level[j]
				}
			}
		}
		switch {
		case depth > 0 && below.first == h.first && below.last == h.last && math.Abs(below.Y1-h.Y1) < 0.3*v.Size:
			below.lines[0] = spaced(below.lines[0], v.text)
		case depth > 0 && below.first == h.first && below.last == h.last:
			below.lines, below.Box = append(h.lines, below.lines...), h.Box
		case depth == len(levels):
			levels = append(levels, []head{h})
		default:
			levels[depth] = append(levels[depth], h)
		}
	}
	return levels
}

// underlined returns the columns that the rule under a head covers, if it has one of its own.
func (s *statement) underlined(v span, r row) (first, last int, ok bool) {
	for _, rule := range s.across {
		covers := func(b Box) bool { x, _ := b.centre(); return rule.X0 < x && x < rule.X1 }
		if rule.Y0 < v.Y1 || rule.Y0 > v.Y1+0.8*v.Size || !covers(v.Box) || count(r, func(o span) bool { return covers(o.Box) }) > 1 {
			continue
		}
		if first = slices.IndexFunc(s.columns, covers); first >= 0 && (rule.X0 > s.columns[0].X0-12*v.Size || period.MatchString(v.text)) {
			return first, first + count(s.columns, covers) - 1, true
		}
	}
	return 0, 0, false
}

// under returns the columns under the ith head of a line: the most that are nearer to it than to
// the others, and on which it is centred. One on the lowest line has only those that it touches,
// unless the line's heads share all the columns evenly.
func (s *statement) under(r row, i int, lowest bool) (first, last int) {
	n, v := len(s.columns), r[i]
	x, _ := v.centre()
	if each := n / len(r); n%len(r) == 0 && (len(r) > 1 || n == 1 || period.MatchString(v.text)) && !slices.ContainsFunc(r, func(o span) bool {
		j := slices.Index(r, o)
		return o.X1 < s.columns[j*each].X0-4*o.Size || o.X0 > s.columns[(j+1)*each-1].X1+2*o.Size
	}) {
		return i * each, (i+1)*each - 1
	}
	nearest := (&table{columns: s.columns}).columnOf(Box{X0: x, X1: x})
	first, last = nearest, nearest
	own := func(c int) bool {
		return !lowest && (&table{columns: boxesOf(r)}).columnOf(s.columns[c]) == i || s.columns[c].X0 < v.X1 && v.X0 < s.columns[c].X1
	}
	for a := nearest; a >= 0 && (a == nearest || own(a)); a-- {
		for b := nearest; b < n && (b == nearest || own(b)); b++ {
			if b-a > last-first && math.Abs((s.columns[a].X0+s.columns[b].X1)/2-x) < 2.5*v.Size {
				first, last = a, b
			}
		}
	}
	return first, last
}

func boxesOf(r row) (boxes []Box) {
	for _, s := range r {
		boxes = append(boxes, s.Box)
	}
	return boxes
}
