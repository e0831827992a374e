package sheet

import (
	"encoding/csv"
	"io"
	"iter"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A record is a row of delimited text.
type record struct {
	content.Row
	source   string // without its last line break
	mended   bool   // it has stray quotes
	unclosed bool   // one of them opens a cell
}

// records numbers rows as a spreadsheet does: an empty line counts, and a quoted line break does not.
func records(text string, delimiter byte) iter.Seq[record] {
	return func(yield func(record) bool) {
		var parser *csv.Reader
		for base, at, n := 0, 0, 0; ; {
			if parser == nil {
				base, parser = at, csv.NewReader(strings.NewReader(text[at:]))
				parser.Comma, parser.FieldsPerRecord, parser.TrimLeadingSpace = rune(delimiter), -1, delimiter > ' '
			}
			cells, err := parser.Read()
			if err == io.EOF {
				return
			}
			for ; text[at] == '\n'; at++ {
				n++
			}
			r, end := record{Row: content.Row{Cells: cells}}, base+int(parser.InputOffset())
			if err != nil {
				r, end = mend(text, at, delimiter)
				parser = nil
			}
			n++
			r.N, r.source, at = n, strings.TrimSuffix(text[at:end], "\n"), end
			if !yield(r) {
				return
			}
		}
	}
}

// mend reads the record at an offset, where encoding/csv found stray quotes. Its
// LazyQuotes would take the rest of the file for one cell.
func mend(text string, at int, delimiter byte) (r record, end int) {
	r.mended = true
	ends := string(delimiter) + "\n"
	for {
		rest := strings.TrimLeft(text[at:], " ")
		cell, after, ok := quoted(rest, ends)
		if !ok {
			i := strings.IndexAny(rest, ends)
			if i < 0 {
				i = len(rest)
			}
			cell, after = rest[:i], rest[i:]
			// A quote alone is a ditto mark.
			r.unclosed = r.unclosed || len(cell) > 1 && cell[0] == '"' && strings.Count(cell, `"`) == 1
			if len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
				cell = cell[2 : len(cell)-1] // a formula that keeps leading zeros
			}
		}
		r.Cells = append(r.Cells, cell)
		if at = min(len(text), len(text)-len(after)+1); after == "" || after[0] == '\n' {
			return r, at
		}
	}
}

// quoted reads a cell in quotes, up to one of the characters that end a cell.
// On one line it may hold pairs of quotes that are not doubled.
func quoted(s, ends string) (cell, after string, ok bool) {
	if !strings.HasPrefix(s, `"`) {
		return "", "", false
	}
	strays := 0
	for i := 1; i < len(s) && strays < 9; i++ {
		switch {
		case strays > 0 && s[i] == '\n':
			return "", "", false
		case s[i] != '"':
		case strays%2 == 0 && strings.HasPrefix(s[i:], `""`):
			i++
		default:
			after = strings.TrimLeft(s[i+1:], " ")
			if strays%2 == 0 && (after == "" || strings.IndexByte(ends, after[0]) >= 0) {
				return strings.ReplaceAll(s[1:i], `""`, `"`), after, true
			}
			if strays++; strings.Contains(s[:i], "\n") {
				return "", "", false
			}
		}
	}
	return "", "", false
}
