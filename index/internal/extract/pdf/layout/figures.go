package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/internal/figure"
)

var (
	year     = regexp.MustCompile(`^(?:19|20)\d\d(?:年度?| ?\(\w\))?$`)
	footnote = regexp.MustCompile(`^(?:\([1-9a-z]\)[, ]*)+$|^\*+$`)
	// noted matches the mark of a footnote after a figure.
	noted = regexp.MustCompile(`([\d)%]) ?(?:\([a-z]\)|\*+|\^\d|x| bps| pts)$`)
)

func isCurrency(s string) bool {
	return len(s) <= 3 && unicode.Is(unicode.Sc, first(s)) && !strings.ContainsFunc(s, unicode.IsDigit)
}

// figureLike reports whether a span's text is a figure, or what stands in for one.
func figureLike(s string) bool {
	return len(s) < 40 && figure.IsAmount(noted.ReplaceAllString(s, "$1"))
}

// withSigns joins to each figure the currency, bracket or percent sign that is set apart from it.
// The figure keeps its own box, by which it lines up with others.
func withSigns(r row) (out row) {
	sign := ""
	for i, s := range r {
		n := len(out) - 1
		switch {
		case s.table != nil:
		case isCurrency(s.text) && i+1 < len(r) && figureLike(r[i+1].text):
			sign = s.text
			continue
		case n >= 0 && figureLike(out[n].text+s.text) && strings.Trim(s.text, ")%") == "" && s.X0-out[n].X1 < 3*s.Size:
			out[n].text += s.text
			continue
		case n >= 0 && s.Size < 0.9*out[n].Size && footnote.MatchString(s.text) && s.X0-out[n].X1 < 2*out[n].Size:
			if !figureLike(out[n].text) {
				out[n].text += " " + s.text
			}
			continue
		}
		s.text, sign = sign+s.text, ""
		out = append(out, s)
	}
	return out
}

// isFigures reports whether a row is a label, or none, and then mostly figures that are no years.
func isFigures(r row) bool {
	if r[0].table != nil || len(r) < 2 {
		return false
	}
	figures := count(r[1:], func(s span) bool { return figureLike(s.text) })
	years := count(r[1:], func(s span) bool { return year.MatchString(s.text) })
	return 2*figures > len(r)-1 && figures > years && (years < 2 || figures > 2*years) && slices.ContainsFunc(r, func(s span) bool { return !footnote.MatchString(s.text) && s != r[0] || hasWord(r[0].text) })
}

// A statement is a table of labels and figures that has no grid, while it is being found.
type statement struct {
	rows     []row // of its whole column of the page
	from, to int   // its body
	columns  []Box // of figures
	across   []Box
}

// withStatements makes one row of each such table, with its header.
func withStatements(rows []row, across []Box) (out []row) {
	for i := range rows {
		rows[i] = withSigns(rows[i])
	}
	done := 0
	for i := 0; i < len(rows); i++ {
		if !isFigures(rows[i]) {
			continue
		}
		s := statement{rows: rows[done:], from: i - done, across: across}
		s.grow()
		head, top := s.header()
		if n := count(s.rows[s.from:s.to], isFigures); n < 2 && (len(head) == 0 || len(s.columns) < 2) || !s.plausible() {
			continue
		}
		t := &table{columns: append([]Box{{X0: math.Inf(-1), X1: s.columns[0].X0 - 1}}, s.columns...), rows: append(head, s.body()...), head: len(head)}
		frame := s.rows[top][0].Box.union(s.rows[s.to-1][0].Box)
		out = append(append(out, s.rows[:top]...), row{{Box: frame, Style: rows[i][0].Style, table: t}})
		done += s.to
		i = done - 1
	}
	return append(out, rows[done:]...)
}

// values returns the spans of a row that are not its label.
func (s *statement) values(r row) row {
	if len(s.columns) > 0 && r[0].X1 > s.columns[0].X0 && (figureLike(r[0].text) || r[0].X0 > s.columns[0].X0-2*r[0].Size) {
		return r
	}
	return r[1:]
}

// isLabel reports whether a row is only words in the first column. A long one may run on over the first figures.
func (s *statement) isLabel(r row) bool {
	left := s.rows[s.from][0]
	return len(r) == 1 && r[0].table == nil && r[0].Size < 1.15*left.Size && r[0].X0 < s.columns[0].X0-4*left.Size &&
		(r[0].X1 < s.columns[0].X1 || strings.HasSuffix(r[0].text, ":") && r[0].X1 < s.columns[len(s.columns)-1].X0)
}

// grow finds the rows of the body, and the columns that their figures cover.
func (s *statement) grow() {
	const mostLabels = 7
	s.columns, s.to = nil, s.from+1
	s.cover(s.rows[s.from][1:])
	for i := s.to; i < len(s.rows) && i-s.to <= mostLabels; i++ {
		r := s.rows[i]
		if r[0].table != nil || r[0].Y1-s.rows[i-1][0].Y1 > 4*r[0].Size {
			break
		} else if s.isLabel(r) {
			if i == s.to && isLower(r[0].text) && !s.labels(i) {
				s.to++
			}
			continue
		}
		values := s.values(r)
		bare := len(values) == len(r) && !slices.ContainsFunc(r, func(v span) bool { return !figureLike(v.text) || year.MatchString(v.text) || s.touched(v.Box) == 0 })
		if !bare && !isFigures(r) || slices.ContainsFunc(values, func(v span) bool { return s.touched(v.Box) > 1 }) || !slices.ContainsFunc(values, func(v span) bool { return s.touched(v.Box) == 1 }) {
			break
		}
		s.cover(values)
		s.to = i + 1
	}
}

// labels reports whether a label's line has its figures on the next.
func (s *statement) labels(i int) bool {
	return i+1 < len(s.rows) && isFigures(s.rows[i+1]) && isLower(s.rows[i+1][0].text)
}

func (s *statement) touched(b Box) int {
	return count(s.columns, func(c Box) bool { return c.X0 < b.X1 && b.X0 < c.X1 })
}

func (s *statement) cover(values row) {
	for _, v := range values {
		if i := slices.IndexFunc(s.columns, func(c Box) bool { return c.X0 < v.X1 && v.X0 < c.X1 }); i >= 0 {
			s.columns[i] = s.columns[i].union(v.Box)
		} else {
			s.columns = append(s.columns, v.Box)
		}
	}
	slices.SortFunc(s.columns, func(a, b Box) int { return cmp.Compare(a.X0, b.X0) })
}

// plausible rules out formulas, the axes of charts, and a few rows of a table of other things.
func (s *statement) plausible() bool {
	body, spans, figures := s.rows[s.from:s.to], 0, 0
	for _, r := range body {
		spans, figures = spans+len(r)-1, figures+count(r[1:], func(v span) bool { return figureLike(v.text) })
	}
	labelled := count(body, func(r row) bool { return hasWord(r[0].text) || year.MatchString(r[0].text) })
	goesOn := s.to < len(s.rows) && len(s.rows[s.to]) > 1 && s.rows[s.to][0].Y1-body[len(body)-1][0].Y1 < 2.2*body[0][0].Size &&
		s.rows[s.to][0].X1 < s.columns[0].X0 && len(body) < 4
	return 5*figures >= 4*spans && 2*labelled >= len(body) && !goesOn
}

// body returns the rows' cells. A label that runs over several lines is one.
func (s *statement) body() (rows [][]cell) {
	t, open := table{columns: s.columns}, false
	for i, r := range s.rows[s.from:s.to] {
		cells, values := make([]cell, 1+len(s.columns)), s.values(r)
		if s.isLabel(r) {
			values = nil
		}
		if len(values) < len(r) {
			cells[0] = cell{r[0].text}
		}
		for _, v := range values {
			c := 1 + t.columnOf(v.Box)
			cells[c] = cell{spaced(strings.Join(cells[c], ""), v.text)}
		}
		n := len(rows) - 1
		if near := i > 0 && r[0].Y1-s.rows[s.from+i-1][0].Y1 < 1.5*r[0].Size; near && (open || isLower(r[0].text) && (values == nil || filled(rows[n][1:]) == 0) || cells[0] == nil && filled(rows[n][1:]) == 0) {
			for c, more := range cells {
				rows[n][c] = append(rows[n][c], more...)
			}
		} else {
			rows = append(rows, cells)
		}
		open = values == nil && unfinishedLabel.MatchString(r[0].text)
	}
	return rows
}

var unfinishedLabel = regexp.MustCompile(`(?:[,;–—-]|\b(?:and|or|of|to|in|on|for|from|by|the|with|per|at|before|under)|\([^)]*)$`)
