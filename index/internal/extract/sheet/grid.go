package sheet

import (
	"slices"
	"sort"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A grid holds only the cells that have a value, so a far corner costs nothing.
type grid []gridRow

type gridRow struct {
	n     int
	cells []gridCell // by column
}

type gridCell struct {
	column int // from 1
	text   string
}

// A merge is a range of cells that is shown as one. Its bounds are counted from 1.
type merge struct{ left, top, right, bottom int }

func readGrid(f *excelize.File, sheet string, struck map[[2]int]bool, step func()) (grid, *content.Problem) {
	rows, err := f.Rows(sheet)
	if err != nil {
		return nil, content.Broken("XLSX", err)
	}
	defer rows.Close()
	var g grid
	for n, count := 1, 0; rows.Next(); n++ {
		values, err := rows.Columns()
		if err != nil {
			return nil, content.Broken("XLSX", err)
		}
		var cells []gridCell
		for i, text := range values {
			if strings.TrimSpace(text) != "" && !struck[[2]int{i + 1, n}] {
				cells = append(cells, gridCell{i + 1, text})
			}
		}
		if count += len(cells); count > maxCells {
			return nil, tooManyCells()
		}
		if len(cells) > 0 {
			if g = append(g, gridRow{n, cells}); len(g)%stepRows == 0 {
				step()
			}
		}
	}
	if err := rows.Error(); err != nil {
		return nil, content.Broken("XLSX", err)
	}
	return g, nil
}

// table returns the rows without the columns that nothing fills. A merged cell's
// text is repeated in the rows that it spans, if they hold anything else.
func (g grid) table(l layout) ([]content.Row, *content.Problem) {
	used := map[int]bool{}
	var columns []int
	for _, row := range g {
		for _, c := range row.cells {
			if !used[c.column] {
				used[c.column], columns = true, append(columns, c.column)
			}
		}
	}
	slices.Sort(columns)
	var hidden []bool
	for i, column := range columns {
		if slices.ContainsFunc(l.hiddenColumns, func(run [2]int) bool { return run[0] <= column && column <= run[1] }) {
			hidden = append(append(hidden, make([]bool, i-len(hidden))...), true)
		}
	}
	rows, work := make([]content.Row, len(g)), 0
	for i, row := range g {
		width := sort.SearchInts(columns, row.cells[len(row.cells)-1].column) + 1
		if work += width; work > maxCells {
			return nil, tooManyCells()
		}
		rows[i] = content.Row{N: row.n, Cells: make([]string, width), Hidden: l.hiddenRows[row.n], HiddenColumns: hidden}
		for _, c := range row.cells {
			rows[i].Cells[sort.SearchInts(columns, c.column)] = c.text
		}
	}
	for _, m := range l.merges {
		top := sort.Search(len(rows), func(i int) bool { return rows[i].N >= m.top })
		left, right := sort.SearchInts(columns, m.left), sort.SearchInts(columns, m.right+1)
		if top == len(rows) || rows[top].N != m.top || !used[m.left] || left >= right {
			continue
		}
		text := cellAt(rows[top], left)
		for i := top; text != "" && i < len(rows) && rows[i].N <= m.bottom; i++ {
			cells := rows[i].Cells
			missing := max(0, right-len(cells))
			if work += missing + right - left; work > 2*maxCells {
				return nil, tooManyCells()
			}
			cells = append(cells, make([]string, missing)...)
			for j := left; j < right; j++ {
				cells[j] = content.Spanned // the merge hides what these hold
			}
			cells[left], rows[i].Cells = text, cells
		}
	}
	return rows, nil
}
