package engine

import (
	"cmp"
	"time"

	"github.com/gloss/gloss/index"
)

// Block is a part of a document's text. Blocks may lie inside one another.
type Block struct {
	// Kind is "heading", "clause", "item", "warning", "code", "quote" or "table"; and within
	// a table "header", "group", "total" or "hidden".
	Kind  string `json:"kind"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	// Name is a heading's words, a clause's citation, a group's label, or a quote's author.
	Name string `json:"name,omitempty"`
	// Date is a quote's, as it was written.
	Date string `json:"date,omitempty"`
}

// Table is one of a document's, with its cells read.
type Table struct {
	Title string `json:"title"`
	// Note gives the scale of its figures, as in "(in thousands)".
	Note    string   `json:"note,omitempty"`
	Columns []Column `json:"columns"`
	Rows    []Row    `json:"rows"`
}

// Column is one of a table's.
type Column struct {
	// Name joins its header rows.
	Name string `json:"name"`
	// Type is "number", "date" or "text".
	Type string `json:"type"`
	// Ambiguous says why its figures stay text.
	Ambiguous string `json:"ambiguous,omitempty"`
}

// Row is one of a table's, below its header.
type Row struct {
	Start int `json:"start"`
	End   int `json:"end"`
	// Group is the label of the rows that it stands among, such as "Current assets".
	Group  string `json:"group,omitempty"`
	Total  bool   `json:"total,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
	Cells  []Cell `json:"cells"`
}

// Cell is one of a row's. Its place in the row is that of its column.
type Cell struct {
	Text string `json:"text"`
	// Number is as it was written, so (1,234) is -1234 and 12% is 12. Scale, unless it is absent,
	// is what its headers say to multiply it by.
	Number *float64 `json:"number,omitempty"`
	Scale  float64  `json:"scale,omitempty"`
	// Date is such as "2026-03-31".
	Date string `json:"date,omitempty"`
}

func blocksOf(d *index.Document) (blocks []Block) {
	for _, b := range d.Blocks {
		blocks = append(blocks, Block{string(b.Kind), b.Start, b.End, b.Name, b.Date})
	}
	return blocks
}

func tablesOf(d *index.Document) (tables []Table) {
	var last *index.Table
	for _, r := range d.Blocks.Rows(d.Text, 0) {
		if r.Table != last {
			last, tables = r.Table, append(tables, Table{Title: r.Table.Title, Note: r.Table.Note})
			for _, c := range last.Columns {
				t := &tables[len(tables)-1]
				t.Columns = append(t.Columns, Column{c.Name, cmp.Or(c.Type, "text"), c.Ambiguous})
			}
		}
		row := Row{Start: r.Start, End: r.End, Group: r.Group, Total: r.Total, Hidden: r.Hidden}
		for i := range r.Cells {
			row.Cells = append(row.Cells, cellOf(r.Cell(i)))
		}
		t := &tables[len(tables)-1]
		t.Rows = append(t.Rows, row)
	}
	return tables
}

func cellOf(c index.Cell) Cell {
	cell := Cell{Text: c.Text, Number: c.Number}
	if c.Scale != 1 {
		cell.Scale = c.Scale
	}
	if !c.Date.IsZero() {
		cell.Date = c.Date.Format(time.DateOnly)
	}
	return cell
}
