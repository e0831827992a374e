package content

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Spanned stands in a cell that is merged with the one on its left.
const Spanned = "\x01"

// A Row is one row of a table. A cell that is merged down holds its text in every row.
type Row struct {
	Cells []string
	// N, if not 0, is the number by which a person finds the row. It is added to
	// the place of the last Mark, as in "sheet Costs, row 12".
	N int
	// At, if set, is where this row and the next ones stand, as when a table goes on to another page.
	At *Mark
	// Head is set if the format says that the row is part of the header.
	Head   bool
	Hidden bool
	// HiddenColumns says of each column, as far as any is, whether its sheet hides it.
	HiddenColumns []bool
}

func isFilled(cell string) bool { return cell != "" && cell != Spanned }

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if isFilled(cell) {
			n++
		}
	}
	return n
}

func cellAt(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}

// Words returns a row's cells as one line of text.
func (r Row) Words() string {
	return OneLine(strings.ReplaceAll(strings.Join(r.Cells, " "), Spanned, ""))
}

// tidied returns tidy copies of the rows that hold anything. Columns that hold nothing are left
// out, and those that hold only a figure's sign are joined to the figure's.
func tidied(rows []Row) (out []Row, width int) {
	var at *Mark
	for _, row := range rows {
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			if cells[i] = cell; cell != Spanned {
				cells[i] = OneLine(Tidy(strings.ReplaceAll(cell, Spanned, " ")))
			}
		}
		if row.At != nil {
			at = row.At
		}
		if filled(cells) > 0 {
			row.Cells, row.At, at = cells, at, nil
			out = append(out, row)
		}
	}
	joins := joinedColumns(out)
	for i, row := range out {
		cells := row.Cells[:0]
		out[i].HiddenColumns = nil
		for j, cell := range row.Cells {
			if j < len(row.HiddenColumns) && !joins[j] {
				out[i].HiddenColumns = append(out[i].HiddenColumns, row.HiddenColumns[j])
			}
			switch n := len(cells) - 1; {
			case !joins[j]:
				cells = append(cells, cell)
			case n >= 0 && isFilled(cell) && isFilled(cells[n]):
				cells[n] += cell
			case n >= 0 && isFilled(cell):
				cells[n] = cell
			}
		}
		out[i].Cells, width = cells, max(width, filled(cells))
	}
	return out, width
}

func leadsFigure(cell string) bool {
	r, n := utf8.DecodeLastRuneInString(cell)
	return unicode.Is(unicode.Sc, r) && len(cell)-n <= 2 && strings.Trim(cell[:len(cell)-n], "ABCHKNRSU(") == ""
}

func endsFigure(cell string) bool { return cell == ")" || cell == "%" || cell == ")%" || cell == "%)" }

// joinedColumns says of each column whether it goes into the one on its left.
func joinedColumns(rows []Row) []bool {
	var used, leading, ending []bool
	for _, row := range rows {
		for i, cell := range row.Cells {
			if i == len(used) {
				used, leading, ending = append(used, false), append(leading, false), append(ending, false)
			}
			used[i], leading[i], ending[i] = used[i] || isFilled(cell), leading[i] || leadsFigure(cell), ending[i] || endsFigure(cell)
		}
	}
	joins, left := make([]bool, len(used)), -1
	for i := range used {
		if joins[i] = !used[i]; joins[i] {
			continue
		}
		// A column of signs that has a name of its own is a column.
		joins[i] = left >= 0 && (leading[left] || ending[i]) && !slices.ContainsFunc(rows, func(r Row) bool {
			a, b := cellAt(r.Cells, left), cellAt(r.Cells, i)
			return isFilled(a) && isFilled(b) && !leadsFigure(a) && !endsFigure(b)
		})
		left = i
	}
	return joins
}
