package office

import (
	"slices"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const (
	maxColumns = 1024 // that one cell can span or be repeated over
	cellCost   = 16   // bytes, so that empty cells count towards the limit on text
)

// A cell is one cell of a table, in any of the formats.
type cell struct {
	blocks  []block
	span    int  // columns; 0 is 1
	merged  bool // it is the lower part of the cell above
	spanned bool // it is the right part of the cell on its left
	head    bool // its row is marked as a header
}

// tableOf returns a table, followed by the notes and pictures in it. A table that
// only frames other content gives that content.
func (f *file) tableOf(grid [][]cell) (blocks []block) {
	if isFrame(grid) {
		for _, c := range slices.Concat(grid...) {
			blocks = append(blocks, c.blocks...)
		}
		return blocks
	}
	var rows []content.Row
	var above []string
	filled := false
	for _, cells := range grid {
		var row []string
		for _, c := range cells {
			text, aside := flatten(c.blocks)
			if c.merged && text == "" && len(row) < len(above) {
				text = above[len(row)]
			}
			span := min(max(c.span, 1), maxColumns)
			if !f.spend(len(text) + span*cellCost) {
				return nil
			}
			blocks, filled = append(blocks, aside...), filled || text != ""
			if c.spanned && text == "" {
				text = content.Spanned
			}
			row = append(append(row, text), slices.Repeat([]string{content.Spanned}, span-1)...)
		}
		rows, above = append(rows, content.Row{Cells: row, Head: slices.ContainsFunc(cells, func(c cell) bool { return c.head })}), row
	}
	if !filled {
		return blocks
	}
	return slices.Insert(blocks, 0, block{kind: table, rows: rows})
}

// isFrame reports whether a table lays out a page: it is one cell, or one row around
// other tables, or a few rows with a cell that holds a heading and its text.
func isFrame(grid [][]cell) bool {
	for _, row := range grid {
		for _, c := range row {
			has := func(k kind) bool {
				return slices.ContainsFunc(c.blocks, func(b block) bool { return b.kind == k && b.hasWords() })
			}
			if len(grid) == 1 && (len(row) == 1 || has(table)) || len(grid) <= 3 && has(heading) && (has(paragraph) || has(item)) {
				return true
			}
		}
	}
	return false
}
