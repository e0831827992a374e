package content

import (
	"slices"
	"strings"
	"unicode"
)

// headerOf returns the index of a table's header, and of the first row below it.
// What stands above the header is titles.
func headerOf(rows []Row, width int) (header, body int) {
	const mostTitles = 12
	top := rows[:min(len(rows)-1, mostTitles+1)]
	header = max(0, slices.IndexFunc(top, func(r Row) bool {
		n := filled(r.Cells)
		return n >= min(width, 2) && 2*n > width-1
	}))
	// Pairs such as "Exported | 2024-03-01" above a wider row of names are titles too.
	if i := slices.IndexFunc(top, func(r Row) bool { return len(r.Cells) > 2 }); i > header && filled(rows[i].Cells) == width &&
		!slices.ContainsFunc(rows[i].Cells, isFigure) && slices.ContainsFunc(rows[i+1].Cells, isFigure) && rows[i].Cells[0] != rows[header].Cells[0] {
		header = i
	}
	switch {
	case header > 0 && adjacent(rows[header-1], rows[header]) && namesGroups(rows[header-1]):
		return header - 1, header + 1
	case header+2 < len(rows) && adjacent(rows[header], rows[header+1]) && continues(rows[header], rows[header+1], rows[header+2]):
		return header, header + 2
	}
	return header, header + 1
}

func adjacent(a, b Row) bool { return b.N == 0 || b.N == a.N+1 }

// namesGroups reports whether a row has several cells and they stand apart, as "2023 | | 2024" does above quarters.
func namesGroups(r Row) bool {
	first := slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" })
	return slices.Contains(r.Cells[first:], "")
}

// continues reports whether a row holds units or the names of sub-columns: it names
// no thing in its first cell, and has only words, of which one stands above a figure.
func continues(header, r, below Row) bool {
	if first := r.Cells[0]; first != "" && first != header.Cells[0] || slices.ContainsFunc(r.Cells, isFigure) {
		return false
	}
	for i := 1; i < min(len(r.Cells), len(below.Cells)); i++ {
		if r.Cells[i] != "" && isFigure(below.Cells[i]) {
			return true
		}
	}
	return false
}

// isFigure reports whether a cell begins with a number.
func isFigure(cell string) bool {
	i := strings.IndexFunc(cell, unicode.IsDigit)
	return i >= 0 && !strings.ContainsFunc(cell[:i], unicode.IsLetter)
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}
