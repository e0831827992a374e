package tally

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gloss/gloss/internal/figure"
)

// The types of a column, as the generator is told them.
const numbers, dates, texts = "number", "date", "text"

type column struct {
	name, id, kind string
	values         []any // of each row: a float64, a string, or nil
	// unread marks the rows whose cell is not of the column's type.
	unread []bool
	// before and after are the unit, as it stands around a figure.
	before, after string
	decimals      int
	// fault says why its cells cannot be weighed against one another, and noSum why not added.
	fault, noSum string
}

var (
	notName = regexp.MustCompile(`[^\p{L}\p{N}]+`)
	// measured matches a figure and its unit. An ordinal's ending is none.
	measured = regexp.MustCompile(`^(\d[\d.,]*)(?:st|nd|rd|th| ?([\p{L}°/²]{1,8}))$`)
	money    = regexp.MustCompile(`\p{Sc}|USD|EUR|GBP|CNY|RMB|元|%`)
	signs    = map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "CNY": "元", "RMB": "元"}
	inName   = regexp.MustCompile(`[(（\[]([^()（）\d ]{1,6})[)）\]]$`)
)

// describe returns the columns of the rows, after one that counts them. Their groups and sources are columns too.
func (t *Table) describe() (columns []column) {
	made := func(name, kind string, value func(i int, r row) any) {
		c := column{name: name, kind: kind, unread: make([]bool, len(t.rows))}
		for i, r := range t.rows {
			c.values = append(c.values, value(i, r))
		}
		columns = append(columns, c)
	}
	made("row", numbers, func(i int, _ row) any { return float64(i + 1) })
	for i := range t.rows[0].Table.Columns {
		columns = append(columns, t.column(i))
	}
	if slices.ContainsFunc(t.rows, func(r row) bool { return r.Group != "" }) {
		made("section", texts, func(_ int, r row) any { return r.Group })
	}
	if len(t.Sources) > 1 {
		made("source", texts, func(_ int, r row) any { return t.Sources[r.source] })
	}
	taken := map[string]bool{}
	for i, c := range columns {
		id := strings.Trim(notName.ReplaceAllString(strings.ToLower(c.name), "_"), "_")
		if i == 0 {
			id = rowNumber
		} else if id == "" || id[0] <= '9' {
			id = "c_" + cmp.Or(id, strconv.Itoa(i))
		}
		for taken[id] || isWord(id) {
			id += "_"
		}
		columns[i].id, taken[id] = id, true
	}
	return columns
}

// column reads the cells of a column as what most of them are.
func (t *Table) column(i int) column {
	of := t.rows[0].Table.Columns[i]
	c := column{name: cmp.Or(of.Name, fmt.Sprint("column ", i+1)), kind: texts, values: make([]any, len(t.rows)), unread: make([]bool, len(t.rows))}
	count, units := map[string]int{}, map[string]int{}
	kinds := make([]string, len(t.rows))
	for n, r := range t.rows {
		if i >= len(r.Cells) || figure.IsBlank(r.Cells[i]) {
			continue
		}
		var unit string
		c.values[n], kinds[n], unit = valueOf(r, i)
		if count[kinds[n]]++; unit != "" {
			units[unit]++
		}
		if point := strings.LastIndexAny(r.Cells[i], ".,"); kinds[n] == numbers && point >= 0 && (r.Cells[i][point] == ',') == of.DecimalComma {
			c.decimals = max(c.decimals, len(r.Cells[i][point+1:])-len(strings.TrimLeft(r.Cells[i][point+1:], "0123456789")))
		}
		c.fault = cmp.Or(c.fault, r.Table.Columns[min(i, len(r.Table.Columns)-1)].Ambiguous)
	}
	for _, kind := range []string{numbers, dates} {
		if c.fault == "" && 2*count[kind] > count[numbers]+count[dates]+count[texts] {
			c.kind = kind
		}
	}
	if len(units) > 1 && c.kind == numbers {
		c.kind, c.fault = texts, "its figures are in several units"
	}
	for n, r := range t.rows {
		if c.kind == texts && i < len(r.Cells) && r.Cells[i] != "" {
			c.values[n] = r.Cells[i]
		} else if c.unread[n] = kinds[n] != c.kind && kinds[n] != ""; c.unread[n] {
			c.values[n] = nil
		}
	}
	unit := append(inName.FindStringSubmatch(c.name), "", "")[1]
	if factor, _ := figure.ScaleIn(c.name); factor != 0 {
		unit = money.FindString(c.name) // the figures are scaled already
	}
	for own := range units {
		unit = own
	}
	if unit = cmp.Or(signs[unit], unit); strings.ContainsAny(unit, "$€£¥") {
		c.before = unit
	} else if c.after = unit; unit != "" && unit != "%" && unit != "元" {
		c.after = " " + unit
	}
	if c.kind == numbers && !t.addsUp(i) {
		c.noSum = "its rows do not add up to the table's own totals"
	}
	return c
}

// valueOf returns a cell's value at its scale, its type and its unit.
func valueOf(r row, i int) (value any, kind, unit string) {
	switch cell := r.Cell(i); {
	case cell.Number != nil:
		sign := money.FindString(cell.Text)
		return *cell.Number * cell.Scale, numbers, cmp.Or(signs[sign], sign)
	case !cell.Date.IsZero():
		return cell.Date.Format(time.DateOnly), dates, ""
	}
	if m := measured.FindStringSubmatch(r.Cells[i]); m != nil && i < len(r.Table.Columns) {
		if n, ok := r.Table.Columns[i].Number(m[1]); ok {
			return n.Value, numbers, m[2]
		}
	}
	return r.Cells[i], texts, ""
}

// addsUp reports whether the rows of each source that has totals in a column make its last one,
// or all of them together. Those of a statement, where some rows sum others unnamed, do not.
func (t *Table) addsUp(i int) bool {
	for source := range t.Sources {
		others := func(r row) bool { return r.source != source }
		totals := slices.DeleteFunc(slices.Clone(t.totals), others)
		if all := sumOf(totals, i); all != 0 {
			if sum := sumOf(slices.DeleteFunc(slices.Clone(t.rows), others), i); !nearly(sum, all) && !nearly(sum, sumOf(totals[len(totals)-1:], i)) {
				return false
			}
		}
	}
	return true
}

func sumOf(rows []row, i int) (sum float64) {
	for _, r := range rows {
		if i < len(r.Cells) {
			value, _, _ := valueOf(r, i)
			n, _ := value.(float64)
			sum += n
		}
	}
	return sum
}

// nearly allows for the rounding of a table's figures.
func nearly(a, b float64) bool { return math.Abs(a-b) <= 0.002*math.Abs(b) }

// write gives a figure the column's unit.
func (c column) write(v float64) string {
	s := strconv.FormatFloat(math.Abs(v), 'f', max(c.decimals, 2), 64)
	whole, fraction, _ := strings.Cut(s, ".")
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" || c.before != "" && c.decimals > 0 {
		fraction = "." + fraction + strings.Repeat("0", max(0, c.decimals-len(fraction)))
	}
	for i := len(whole) - 3; i > 0 && (math.Abs(v) >= 1e4 || c.before+c.after != ""); i -= 3 { // a year has no comma
		whole = whole[:i] + "," + whole[i:]
	}
	if v < 0 {
		return "-" + c.before + whole + fraction + c.after
	}
	return c.before + whole + fraction + c.after
}
