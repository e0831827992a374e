package content

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gloss/gloss/internal/figure"
)

// headerOf returns the index of a table's first header row, and of the first row below the header.
// What stands above the header is titles. If the two are the same, there is none.
func headerOf(rows []Row, width int, adjacent func(a, b Row) bool) (header, body int) {
	const mostTitles, mostRows = 12, 5
	top := rows[:min(len(rows)-1, mostTitles+1)]
	header = max(0, slices.IndexFunc(top, func(r Row) bool {
		n := filled(r.Cells)
		return n >= min(width, 2) && (r.Head || 2*n > width-1) || r.Head && r.Cells[0] == ""
	}))
	// Pairs such as "Exported | 2024-03-01" above a wider row of names are titles too.
	if i := slices.IndexFunc(top, func(r Row) bool { return len(r.Cells) > 2 && isFilled(r.Cells[2]) }); i > header && !rows[header].Head && filled(rows[i].Cells) == width &&
		!slices.ContainsFunc(rows[i].Cells, isFigure) && slices.ContainsFunc(rows[i+1].Cells, isFigure) && rows[header].Cells[0] != "" && rows[i].Cells[0] != rows[header].Cells[0] {
		header = i
	}
	if body = header + 1; !rows[header].Head && (body == len(rows) || isData(rows[header], rows[body])) {
		body = header
	}
	for body > header && body+1 < len(rows) && body-header < mostRows && (rows[body].Head || adjacent(rows[body-1], rows[body]) && continues(rows[body-1], rows[body], rows[body+1:])) {
		body++
	}
	for header > 0 && body-header < mostRows && adjacent(rows[header-1], rows[header]) && namesGroups(rows[header-1]) {
		header--
	}
	return header, body
}

var period = regexp.MustCompile(`^(?:19|20)\d\d(?:年度?|[-/–]\d{2,4}| ?\(\w+\))?$`)

// isValue reports whether a cell is a figure that would not name a column, as a year does.
func isValue(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsDigit) && figure.IsAmount(cell) && !period.MatchString(cell)
}

// isData reports whether a table's first row is one like the next, and no header.
func isData(first, next Row) bool {
	if first.Cells[0] == "" {
		return false
	}
	last, values := -1, 0
	for i, cell := range first.Cells {
		if strings.ContainsAny(cell, "☐☑☒") || i == 0 && filled(first.Cells) == 2 && strings.HasSuffix(cell, ":") && strings.HasSuffix(next.Cells[0], ":") {
			return true
		}
		// Columns may be numbered.
		if n, err := strconv.Atoi(cell); err == nil && (n == 1 && last < 0 && len(first.Cells) > i+2 || n == last+1 && last > 0) {
			last = n
		} else if isValue(cell) && (i > 0 || last < 0) && figure.IsAmount(cellAt(next.Cells, i)) {
			values++
		}
	}
	return values > 0 || last == 1
}

// namesGroups reports whether a row's cells stand over other columns than the first, as "2023 | | 2024" does above quarters.
func namesGroups(r Row) bool {
	first := slices.IndexFunc(r.Cells, isFilled)
	return filled(r.Cells) > 1 && slices.ContainsFunc(r.Cells[first:slices.IndexFunc(r.Cells[first+1:], isFilled)+first+1], func(s string) bool { return !isFilled(s) }) ||
		first > 0 && !slices.ContainsFunc(r.Cells, isValue) && (filled(r.Cells) > 1 || first == 1 || slices.Contains(r.Cells, Spanned))
}

// continues reports whether a row holds units or the names of sub-columns: it has no values, one
// of its cells stands above a figure, and it or the row above leaves the first column unnamed.
func continues(above, r Row, below []Row) bool {
	first := r.Cells[0]
	open := first == "" || first == above.Cells[0] || above.Cells[0] == "" && filled(r.Cells) >= filled(above.Cells) || slices.Contains(above.Cells, Spanned) && filled(r.Cells) > filled(above.Cells)
	if !open || slices.ContainsFunc(r.Cells, func(cell string) bool { return figure.IsAmount(cell) && !period.MatchString(cell) }) {
		return false
	}
	return slices.ContainsFunc(below[:min(len(below), 4)], func(b Row) bool {
		for i := 1; i < min(len(r.Cells), len(b.Cells)); i++ {
			if isFilled(r.Cells[i]) && isFigure(b.Cells[i]) && (first == "" || !isFigure(r.Cells[i]) || isValue(b.Cells[i])) {
				return true
			}
		}
		return false
	})
}

// isFigure reports whether a cell begins with a number.
func isFigure(cell string) bool {
	i := strings.IndexFunc(cell, unicode.IsDigit)
	return i >= 0 && !strings.ContainsFunc(cell[:i], unicode.IsLetter)
}

// spread gives each column of a header the cells that stand over it, and returns the columns'
// names. Where a format cannot merge cells, an upper row's gaps belong to the cell on their left.
func spread(header []Row) (names []string) {
	for j, row := range slices.Backward(header) {
		merges := slices.Contains(row.Cells, Spanned) || row.Head || j == len(header)-1
		cells := append(row.Cells, make([]string, max(0, len(names)-len(row.Cells)))...)
		names = append(names, make([]string, len(cells)-len(names))...)
		for i, cell := range cells {
			if i > 0 && (cell == Spanned || !merges && i > 1 && cell == "" && names[i] != "") {
				cells[i] = cells[i-1]
			} else if cell == Spanned {
				cells[i] = ""
			}
			if j == len(header)-1 || cells[i] != cellAt(header[j+1].Cells, i) {
				names[i] = strings.TrimSpace(cells[i] + " " + names[i])
			}
		}
		header[j].Cells = cells
	}
	return names
}
