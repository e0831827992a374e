package content

import (
	"strings"
	"unicode"
)

// groupTokens is about how many tokens of a table stand under one copy of its header.
const groupTokens = 190

// A Row is one row of a table. A cell that is merged across columns holds its text
// in the first of them; one that is merged down holds it in every row.
type Row struct {
	Cells []string
	// N, if not 0, is the number by which a person finds the row. It is added to
	// the place of the last Mark, as in "sheet Costs, row 12".
	N int
}

// Table writes a table. Empty rows and columns are left out. Title rows become
// text above it, and the row or two after them are its header.
func (b *Builder) Table(rows []Row) {
	rows, width := trimmed(rows)
	if len(rows) == 0 {
		return
	}
	b.endList()
	var under Mark
	if n := len(b.marks); n > 0 {
		under = b.marks[n-1]
	}
	lines := make([]Line, len(rows))
	for i, row := range rows {
		if lines[i].Text = "| " + strings.Join(row.Cells, " | ") + " |\n"; row.N > 0 {
			lines[i].Mark = &Mark{Page: under.Page, Place: under.Place, Unit: "row", N: row.N}
		}
	}
	header, body := headerOf(rows, width)
	for i, row := range rows[:header] {
		if lines[i].Mark != nil {
			b.Mark(*lines[i].Mark)
		}
		b.Paragraph(OneLine(strings.Join(row.Cells, " ")))
	}
	// A title says what the rows are about, so it labels each of their passages.
	b.endSection(false)
	above := len(b.open)
	if header > 0 {
		if title := OneLine(strings.Join(rows[0].Cells, " ")); len(title) <= MaxHeading {
			b.open = append(b.open, heading{text: title})
		}
	}
	for _, line := range lines[header+1 : body] {
		lines[header].Text += line.Text
	}
	b.SourceTable(lines[header], lines[body:])
	b.open = b.open[:above]
	b.Skip("\n")
	if rows[0].N > 0 {
		b.Mark(under)
	}
}

// A Line is the text of a row, with its line break, and where it stands if that
// is not the place of the last Mark.
type Line struct {
	Text string
	Mark *Mark
}

// SourceTable writes rows in groups that each fit a passage, with the header above each.
// Past MaxText the header is no longer repeated, so that a huge one cannot fill memory.
func (b *Builder) SourceTable(header Line, rows []Line) {
	b.endSection(false)
	headerTokens := tokens(header.Text)
	for first := true; first || len(rows) > 0; first = false {
		if !first && b.Len() > MaxText {
			header.Text = ""
		}
		size, n := headerTokens, 0
		for ; n < len(rows); n++ {
			if size += tokens(rows[n].Text); size > groupTokens && n > 0 {
				break
			}
		}
		if !first {
			b.Skip("\n")
			header.Mark = rows[0].Mark // a passage is looked for at its first row
		}
		at := b.Len()
		for line := range strings.Lines(header.Text) {
			if header.Mark != nil && (!first || b.Len() == at) {
				b.Mark(*header.Mark)
			}
			b.text.WriteString(line)
		}
		for i, row := range rows[:n] {
			if row.Mark != nil && (i == 0 || rows[i-1].Mark == nil || row.Mark.N != rows[i-1].Mark.N+1) {
				b.Mark(*row.Mark)
			}
			b.text.WriteString(row.Text)
		}
		b.endSection(true)
		rows = rows[n:]
	}
}

// trimmed returns tidy copies of the rows that hold anything, without the columns that hold nothing.
func trimmed(rows []Row) (out []Row, width int) {
	var used []bool
	for _, row := range rows {
		for i, cell := range row.Cells {
			if strings.TrimSpace(cell) != "" {
				used = append(used, make([]bool, max(0, i+1-len(used)))...)
				used[i] = true
			}
		}
	}
	for _, row := range rows {
		var cells []string
		for i, cell := range row.Cells[:min(len(row.Cells), len(used))] {
			if used[i] {
				cells = append(cells, strings.ReplaceAll(OneLine(Tidy(cell)), "|", `\|`))
			}
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if len(cells) > 0 {
			out, width = append(out, Row{cells, row.N}), max(width, filled(cells))
		}
	}
	return out, width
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
