// Package tally computes over every row of a table. The generator writes one SELECT, and this
// package checks it, runs it, and says in words what it did and which rows it used.
package tally

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/index"
)

// MaxRows is the most that are computed over.
const MaxRows = 1_000_000

// A Table is all the rows of one or more tables with the same columns, without their totals.
type Table struct {
	// Sources names those tables.
	Sources []string
	columns []column
	rows    []row
	totals  []row
	fault   *Fault
}

type row struct {
	index.Row
	passage *evidence.Passage
	source  int
}

func (r row) sentence() evidence.Sentence {
	return evidence.Citation{Passage: r.passage, Start: r.Start - r.passage.Start, End: r.End - r.passage.Start}.InTable(r.Table)
}

// Load returns the table that a row is in, joined with the others in a view that have its columns.
// It is nil if there are too many rows.
func Load(ctx context.Context, view *index.View, one evidence.Sentence) (*Table, error) {
	own, _ := one.Passage.Blocks.At(index.TableRows, one.Passage.Start+one.Start)
	documents, joins := []int64{one.Passage.Doc}, isRecords(one.Table.Names())
	if header, ok := one.Passage.Blocks.At(index.Header, one.Passage.Start); ok && joins {
		lines := strings.Split(strings.TrimSpace(one.Passage.Text[:min(header.End-one.Passage.Start, len(one.Passage.Text))]), "\n")
		others, err := view.Holding(ctx, lines[len(lines)-1])
		if err != nil {
			return nil, err
		}
		documents = slices.Compact(slices.Sorted(slices.Values(append(others, documents...))))
	}
	var parts [][]row
	size := 0
	for _, document := range documents {
		passages, err := view.PassagesOf(ctx, document)
		if err != nil {
			return nil, err
		}
		last := -1
		for _, p := range passages {
			passage := &evidence.Passage{Passage: p}
			for _, r := range p.Rows() {
				block, _ := p.Blocks.At(index.TableRows, r.Start)
				if isOwn := document == one.Passage.Doc && block.Start == own.Start; !isOwn && !(joins && slices.Equal(r.Table.Names(), one.Table.Names())) {
					continue
				} else if block.Start != last {
					parts, last = append(parts, nil), block.Start
				}
				parts[len(parts)-1], size = append(parts[len(parts)-1], row{Row: r, passage: passage}), size+1
			}
		}
		if size > MaxRows {
			return nil, nil
		}
	}
	parts, copied := withoutCopies(parts)
	t := join(parts)
	// Without dates, the same rows may as well be another month's.
	if t != nil && copied != nil && !slices.ContainsFunc(t.columns, func(c column) bool { return c.kind == dates }) {
		t.fault = &Fault{filepath.Base(copied.Path), "another file has much the same rows, so it may be a copy; choose one with --in"}
	}
	return t, nil
}

var year = regexp.MustCompile(`(?:19|20)\d\d`)

// isRecords reports whether columns say what their rows are. Those of a report's many tables
// are only periods, and make no two of them one.
func isRecords(names []string) bool {
	return len(names) > 1 && !slices.ContainsFunc(names, func(name string) bool { return name == "" || year.MatchString(name) })
}

// withoutCopies leaves out each table of which most rows are in a longer one of another document,
// as an earlier export's are. copied is a passage of one that it left out.
func withoutCopies(parts [][]row) (_ [][]row, copied *evidence.Passage) {
	if len(parts) < 2 {
		return parts, nil
	}
	order := make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(parts[b]) - len(parts[a]) })
	seen := map[string]int{} // a table that has each row
	for _, i := range order {
		shared := map[int]int{}
		for _, r := range parts[i] {
			if first, ok := seen[index.RowLine(r.Cells)]; ok {
				shared[first]++
			}
		}
		for first, n := range shared {
			if rows := parts[i]; rows != nil && 5*n >= 4*len(rows) && parts[first][0].passage.Doc != rows[0].passage.Doc {
				parts[i], copied = nil, rows[0].passage
			}
		}
		for _, r := range parts[i] {
			seen[index.RowLine(r.Cells)] = i
		}
	}
	return slices.DeleteFunc(parts, func(rows []row) bool { return rows == nil }), copied
}

func join(parts [][]row) *Table {
	t := new(Table)
	for i, rows := range parts {
		p := rows[0].passage
		name := cmp.Or(p.DocID, filepath.Base(p.Path))
		if n := len(p.Headings); n > 0 {
			name += ", " + p.Headings[n-1]
		}
		t.Sources = append(t.Sources, name)
		for j, r := range rows {
			switch r.source = i; {
			case r.Total || j == len(rows)-1 && sumsOthers(r, rows[:j]):
				t.totals = append(t.totals, r)
			case len(r.Cells) > 1 || len(r.Table.Columns) == 1: // or else it only heads others
				t.rows = append(t.rows, r)
			}
		}
	}
	if len(t.rows) == 0 {
		return nil
	}
	t.columns = t.describe()
	return t
}

// sumsOthers reports whether a row is a total that no word names: it has a gap, and some figure of it is the sum of those above.
func sumsOthers(last row, above []row) bool {
	if len(above) < 2 || !slices.Contains(last.Cells, "") && len(last.Cells) == len(last.Table.Columns) {
		return false
	}
	for i := range last.Cells {
		if total := sumOf([]row{last}, i); total != 0 && nearly(total, sumOf(above, i)) {
			return true
		}
	}
	return false
}
