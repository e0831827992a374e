package content

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/structure"
)

// groupTokens is about how many tokens of a table stand under one copy of its header.
const groupTokens = 190

// A line is a row as it is written, and where it stands if that is not the place of the last Mark.
type line struct {
	Row
	text string
	mark *Mark
}

// Table writes a table. Empty rows and columns are left out. Title rows become text above it.
// Rows are written in runs that each fit a passage, with the header above each.
func (b *Builder) Table(rows []Row) {
	rows, width := tidied(rows)
	if len(rows) == 0 {
		return
	}
	b.endList()
	var under Mark
	if n := len(b.marks); n > 0 {
		under = b.marks[n-1]
	}
	// Markdown has a rule under its first row.
	header, body := headerOf(rows, width, func(a, b Row) bool { return b.N == 0 || b.N == a.N+1 || under.Unit == "line" })
	// A hidden column is marked in its header or, if it has none, in each cell.
	for _, row := range rows[max(header, body-1):] {
		for i, hidden := range row.HiddenColumns {
			if hidden {
				row.Cells[i] = strings.TrimSpace(strings.Trim(row.Cells[i], Spanned) + " (hidden column)")
			}
		}
		if body > header {
			break
		}
	}
	names := spread(rows[header:body])
	table, label := b.caption(rows[:header], cellAt(names, 0))
	lines, cells := make([]line, len(rows)), make([][]string, 0, len(rows))
	for i, row := range rows {
		if lines[i] = lineOf(row); row.At != nil {
			under, lines[i].mark = *row.At, row.At
		}
		if row.N > 0 {
			lines[i].mark = &Mark{Page: under.Page, Place: under.Place, Unit: cmp.Or(under.Unit, "row"), N: row.N}
		}
		if i >= body {
			cells = append(cells, lines[i].Cells)
		}
	}
	table.Columns = structure.Describe(names, cells, b.DecimalPoints)
	for _, title := range lines[:header] {
		if title.mark != nil {
			b.Mark(*title.mark)
		}
		b.Paragraph(title.Words())
	}
	// The title and the scale say what the rows are about, so they label each of their passages.
	b.endSection(false)
	above, start := len(b.open), b.Len()
	if label != "" {
		if above > 0 {
			b.open[above-1].bare = false
		}
		b.open = append(b.open, heading{text: label})
	}
	b.rows(lines[header:body], lines[body:], slices.ContainsFunc(table.Columns[min(1, len(table.Columns)):], func(c structure.Column) bool { return c.Type == "number" }))
	b.blocks = append(b.blocks, structure.Block{Kind: structure.TableRows, Start: start, End: b.Len(), Table: &table})
	b.open = b.open[:above]
	b.Skip("\n")
	if b.tableEnd = b.Len(); rows[0].N > 0 {
		b.Mark(under)
	}
}

func lineOf(row Row) line {
	for i, cell := range row.Cells {
		if cell == Spanned {
			row.Cells[i] = ""
		}
	}
	for n := len(row.Cells); n > 0 && row.Cells[n-1] == ""; n-- {
		row.Cells = row.Cells[:n-1]
	}
	l := line{Row: row, text: structure.Line(row.Cells)}
	if row.Hidden {
		l.text += structure.HiddenMark
	}
	l.text += "\n"
	return l
}

// rows writes a table's body. Past MaxText the header is no longer repeated, so that a huge one
// cannot fill memory. Among figures, a row with only a label heads those that follow.
func (b *Builder) rows(header, body []line, figures bool) {
	headerTokens, group := 0, -1
	for _, l := range header {
		headerTokens += tokens(l.text)
	}
	for first := true; first || len(body) > 0; first = false {
		size, n := headerTokens, 0
		for ; n < len(body); n++ {
			if size += tokens(body[n].text); size > groupTokens && n > 0 {
				break
			}
		}
		if figures && n > 1 && n < len(body) && len(body[n-1].Cells) == 1 {
			n--
		}
		if !first {
			b.Skip("\n")
		}
		if first || b.Len() <= MaxText {
			b.header(header, body, first)
		}
		for i, l := range body[:n] {
			if l.mark != nil && (i == 0 || l.N == 0 || l.N != body[i-1].N+1) {
				b.Mark(*l.mark)
			}
			start := b.Len()
			b.text.WriteString(l.text)
			if figures && len(l.Cells) == 1 {
				group = len(b.blocks)
				b.blocks = append(b.blocks, structure.Block{Kind: structure.Group, Start: start, Name: strings.TrimRight(l.Cells[0], ":：")})
			}
			if group >= 0 {
				b.blocks[group].End = b.Len()
			}
			if len(l.Cells) > 1 && structure.IsTotal(l.Cells) {
				b.block(structure.Total, start)
				group = -1
			}
			if l.Hidden {
				b.block(structure.Hidden, start)
			}
		}
		b.endSection(true)
		body = body[n:]
	}
}

func (b *Builder) header(header, body []line, first bool) {
	start := b.Len()
	for _, l := range header {
		if !first {
			l.mark = body[0].mark // a passage is looked for at its first row
		}
		if l.mark != nil {
			b.Mark(*l.mark)
		}
		b.text.WriteString(l.text)
	}
	b.block(structure.Header, start)
}

// tokens estimates what a word-piece tokenizer makes of a row, where digits and marks are dear.
func tokens(s string) int {
	twelfths := 0
	for _, r := range s {
		switch {
		case r == ' ' || r == '-':
			twelfths++
		case unicode.IsDigit(r):
			twelfths += 6
		case unicode.IsLetter(r) && r < 0x0e00:
			twelfths += 3
		default:
			twelfths += 12
		}
	}
	return twelfths / 12
}
