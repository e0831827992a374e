package sheet

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const (
	maxCells = 20_000_000 // in one sheet, with the empty ones between them
	stepRows = 5000       // between two calls of Source.Step
)

func tooManyCells() *content.Problem {
	return content.Over("%d million cells in a sheet", maxCells/1_000_000)
}

func tooMuchText() *content.Problem { return content.Over("%d MiB of text", content.MaxText>>20) }

// writeTables writes the rows of a sheet. Empty rows part two tables only where
// the second clearly has a header of its own.
func writeTables(b *content.Builder, rows []content.Row) *content.Problem {
	rows = slices.DeleteFunc(rows, func(r content.Row) bool { return shapeOf(r).filled == 0 })
	start, size := 0, 0
	var table shape // of all its rows so far; filled is that of the fullest
	for i, row := range rows {
		if i > 0 && row.N > rows[i-1].N+1 && table.filled > 1 && opensTable(rows[start:i], table, rows[i:]) {
			b.Table(rows[start:i])
			start, table = i, shape{}
		}
		s := shapeOf(row)
		if table.filled == 0 {
			table = s
		}
		table = shape{min(table.first, s.first), max(table.last, s.last), max(table.filled, s.filled)}
		// Shared strings and merged cells repeat text, so it is measured before it is written.
		for _, cell := range row.Cells {
			size += len(cell)
		}
		if size > content.MaxText || b.Len() > content.MaxText {
			return tooMuchText()
		}
	}
	if b.Table(rows[start:]); b.Len() > content.MaxText {
		return tooMuchText()
	}
	return nil
}

// A shape is the first and last column that a row fills, and how many.
type shape struct{ first, last, filled int }

func shapeOf(r content.Row) (s shape) {
	for i, cell := range r.Cells {
		if strings.TrimSpace(cell) != "" && cell != content.Spanned {
			if s.filled++; s.filled == 1 {
				s.first = i
			}
			s.last = i
		}
	}
	return s
}

var (
	// figure matches numbers, amounts, dates and times.
	figure = regexp.MustCompile(`^[\p{Sc}\s(+−-]*\d[\d\p{Sc}\p{Zs}.,:/%()'年月日元-]*$`)
	year   = regexp.MustCompile(`^(19|20)\d\d年?$`)
	// noValue matches what people write in place of a figure.
	noValue = regexp.MustCompile(`(?i)^(n/?a|n\.a\.|tb[acd]|none|null|nan|unknown|pending|#[A-Z/0]+[!?]?|[-–—?/.]+|无|待定)$`)
)

// opensTable reports whether the rows below a gap begin with a header, perhaps under titles.
func opensTable(above []content.Row, table shape, below []content.Row) bool {
	titles := slices.IndexFunc(below[:min(len(below)-1, 4)], func(r content.Row) bool { return shapeOf(r).filled > 1 })
	if titles < 0 {
		return false
	}
	header, next, last := below[titles], below[titles+1], above[len(above)-1]
	if slices.ContainsFunc(above[:min(len(above), 4)], func(r content.Row) bool {
		return slices.Equal(r.Cells, header.Cells) && !slices.ContainsFunc(r.Cells, figure.MatchString)
	}) {
		return true
	}
	seen, overFigures := map[string]bool{}, false
	for i := range header.Cells {
		name := cellAt(header, i)
		if name == "" {
			continue
		}
		if seen[name] || noValue.MatchString(name) || figure.MatchString(name) && (titles == 0 || !year.MatchString(name)) {
			return false
		}
		seen[name] = true
		// A word between two figures of a column, or the start of a new column of figures.
		was, will := cellAt(last, i), figure.MatchString(cellAt(next, i))
		if len(above) > 1 && !figure.MatchString(name) && (figure.MatchString(was) && cellAt(next, i) != "" || will && was != "") {
			overFigures = true
		}
	}
	s := shapeOf(header)
	wider := s.first < table.first || s.last > table.last
	narrower := s.last < table.last && s == shapeOf(next) && shapeOf(last).last > s.last
	whole := s.filled == s.last-s.first+1 && s.last >= shapeOf(next).last
	return whole && (overFigures || narrower && titles > 0) || wider && s.filled >= shapeOf(next).filled-1
}

func cellAt(r content.Row, i int) string {
	if i >= len(r.Cells) || r.Cells[i] == content.Spanned {
		return ""
	}
	return strings.TrimSpace(r.Cells[i])
}
