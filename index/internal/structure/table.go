package structure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/internal/figure"
)

// HiddenMark follows a row that its sheet does not show.
const HiddenMark = " (hidden row)"

// A Table is what a table's rows have in common.
type Table struct {
	Title string `json:"title,omitempty"`
	// Note gives the scale of its figures, as in "in thousands, except per share data".
	Note    string   `json:"note,omitempty"`
	Columns []Column `json:"columns"`
}

// A Column says how to read its cells.
type Column struct {
	// Name joins its header rows. It is empty if the table has none.
	Name string `json:"name,omitempty"`
	figure.Format
}

// A Row is a line of a table that is no header.
type Row struct {
	Start, End int // in the document
	Table      *Table
	// Group is the label of the rows that it stands among, such as "Current assets".
	Group         string
	Total, Hidden bool
	Cells         []string
}

// A Cell is one of a row's, with all that is needed to read it.
type Cell struct {
	Text, Column string
	// Row is its row's first cell.
	Row string
	// It has at most one of these. Number is as it was written, and Scale is what to multiply it by.
	Number *float64
	Date   time.Time
	Scale  float64
}

// Line writes cells as a row of a table. They hold no line break.
func Line(cells []string) string {
	var line strings.Builder
	for _, cell := range cells {
		line.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	return line.String() + "|"
}

// Split is the reverse of Line. The outer bars may be missing.
func Split(line string) (cells []string) {
	line = strings.TrimPrefix(strings.TrimSpace(line), "|")
	for start, i := 0, 0; start < len(line); i++ {
		if i == len(line) || line[i] == '|' && (i == 0 || line[i-1] != '\\') {
			cells, start = append(cells, strings.ReplaceAll(strings.TrimSpace(line[start:i]), `\|`, "|")), i+1
		}
	}
	return cells
}

// Rows returns the rows that start within a part of the document, which is at an offset in it.
func (bs Blocks) Rows(text string, offset int) (rows []Row) {
	if !bs.Overlap(TableRows, offset, offset+len(text)) {
		return nil
	}
	around := bs.Sweep()
	for line := range strings.Lines(text) {
		start := offset
		offset, line = offset+len(line), strings.TrimRight(line, " \n")
		if !strings.HasPrefix(line, "|") {
			continue
		}
		own := around(start, start+1)
		has := func(kind Kind) bool { return own.Overlap(kind, start, start+1) }
		if table, ok := own.At(TableRows, start); ok && !has(Header) {
			row := Row{Start: start, End: start + len(line), Table: table.Table, Total: has(Total), Hidden: has(Hidden)}
			if group, _ := own.At(Group, start); group.Start < start {
				row.Group = group.Name
			}
			if row.Hidden {
				line = strings.TrimSuffix(line, HiddenMark)
			}
			row.Cells = Split(line)
			rows = append(rows, row)
		}
	}
	return rows
}

// Names returns the columns' names, or nil if the table has no header.
func (t *Table) Names() (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	if !slices.ContainsFunc(names, func(name string) bool { return name != "" }) {
		return nil
	}
	return names
}

// unscaled matches the rows and columns that a table's scale leaves out by custom.
var unscaled = regexp.MustCompile(`(?i)\bper\b.{0,20}\b(?:share|unit)\b|\bEPS\b|percent|%|每股|率`)

// Cell returns the row's cell in a column.
func (r Row) Cell(column int) Cell {
	c := Cell{Text: r.Cells[column], Row: r.Cells[0], Scale: 1}
	if column >= len(r.Table.Columns) {
		return c
	}
	of := r.Table.Columns[column]
	c.Column = of.Name
	if date, ok := of.Date(c.Text); ok {
		c.Date = date
	} else if n, ok := of.Number(c.Text); ok {
		c.Number = &n.Value
		switch own, _ := figure.ScaleIn(c.Column + " " + c.Row); {
		case column == 0 && own == 0, !n.Bare:
		case own != 0:
			c.Scale = own
		case !unscaled.MatchString(c.Row+" "+c.Column) && !(cents.MatchString(c.Text) && unscaled.MatchString(r.Group)) || countsShares.MatchString(r.Group+" "+c.Row):
			table, _ := figure.ScaleIn(r.Table.Note)
			c.Scale = cmp.Or(table, 1)
		}
	}
	return c
}

// cents matches an amount per share among the rows under such a label, which has no end of its own.
var cents = regexp.MustCompile(`[.,]\d\d\)?$`)

// countsShares matches the number of shares from which an amount per share is worked out.
var countsShares = regexp.MustCompile(`(?i)shares (?:used|outstanding)`)

// totalLabel matches the label of a row that sums others.
var totalLabel = regexp.MustCompile(`(?i)^(?:(?:grand |sub[- ]?)?totals?|totale|totaal|sum|summe|zwischensumme|gesamt\w*|insgesamt)\b|\btotal:?$|(?:合\s*计|合\s*計|总\s*计|總\s*計|小\s*计|小\s*計|共计|总额)[:：]?$|^(?:合计|总计|小计)`)

// IsTotal reports whether the first words of a row say that it sums others.
func IsTotal(cells []string) bool {
	for _, cell := range cells[:min(len(cells), 3)] {
		if cell != "" {
			return cell[0] > '9' && len(cell) < 200 && totalLabel.MatchString(cell)
		}
	}
	return false
}

// Describe returns the columns that some rows have under some names. A column whose figures could
// be read in two ways takes its way from the others.
func Describe(names []string, rows [][]string, decimalPoints bool) []Column {
	seen := make([]figure.Samples, len(names))
	for _, cells := range rows {
		seen = append(seen, make([]figure.Samples, max(0, len(cells)-len(seen)))...)
		for i, cell := range cells {
			seen[i].Add(cell)
		}
	}
	columns := make([]Column, len(seen))
	for i, format := range figure.Formats(seen, decimalPoints) {
		if columns[i].Format = format; i < len(names) {
			columns[i].Name = names[i]
		}
	}
	return columns
}
