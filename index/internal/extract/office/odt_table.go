package office

import "slices"

// table reads a table. Rows and cells may say that they are repeated, and spreadsheets
// fill a sheet so with a million empty rows, which cost nothing here.
func (w *writer) table(n *node) []block {
	var grid [][]cell
	var aside []block
	mergedTo := map[int]int{} // by column, the number of the row before which a merge ends
	number := 0
	for _, tr := range n.all("table-row") {
		var row []cell
		size, column, filled := 0, 0, 0
		for _, tc := range tr.all("table-cell", "covered-table-cell") {
			c := cell{merged: tc.name == "covered-table-cell" && number < mergedTo[column]}
			c.spanned = tc.name == "covered-table-cell" && !c.merged
			if tc.name == "table-cell" {
				c.blocks = w.blocks(tc)
				mergedTo[column] = number + tc.number("number-rows-spanned", 1)
			}
			text, others := flatten(c.blocks)
			repeats := max(tc.number("number-columns-repeated", 1), 1)
			if cost := repeats * (len(text) + (3+len(c.blocks))*cellCost); text == "" && !c.merged {
				aside = append(aside, others...)
				row = append(row, cell{span: repeats, spanned: c.spanned})
				if c.spanned {
					filled = len(row)
				}
			} else if w.spend(cost) {
				row = append(row, slices.Repeat([]cell{c}, repeats)...)
				size, filled = size+cost, len(row)
			}
			column += repeats
		}
		repeats := max(tr.number("number-rows-repeated", 1), 1)
		number += repeats
		if size == 0 {
			continue
		}
		if !w.spend((repeats - 1) * size) {
			return nil
		}
		grid = append(grid, slices.Repeat([][]cell{row[:filled]}, repeats)...)
	}
	return append(w.tableOf(grid), aside...)
}
