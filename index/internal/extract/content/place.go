package content

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/structure"
)

// longLine is the length in characters past which a line number is not enough.
const longLine = 400

// A Mark says where in the file a document's text stands, from At up to the next Mark.
// With no Place and no Unit, a person would look for the heading or clause.
type Mark struct {
	At    int
	Page  int    `json:",omitempty"` // or slide, counted from 1
	Place string `json:",omitempty"` // such as "page 5 (printed iii)", "slide 2" or "sheet Costs"
	// Unit, "line" or "row", is set if the text's lines are counted so, from N at At.
	Unit string `json:",omitempty"`
	N    int    `json:",omitempty"`
}

func (d Document) markAt(offset int) Mark {
	if i := sort.Search(len(d.Marks), func(i int) bool { return d.Marks[i].At > offset }); i > 0 {
		return d.Marks[i-1]
	} else if d.Line > 0 {
		return Mark{Place: fmt.Sprintf("line %d", d.Line)}
	}
	return Mark{Unit: "line", N: 1}
}

// Place says where in its file a person would look for d.Text[offset], and on which page, or 0.
func (d Document) Place(offset int) (place string, page int) {
	m := d.markAt(offset)
	if m.Unit == "" {
		if m.Place == "" {
			m.Place = d.outlinePlace(offset)
		}
		return m.Place, m.Page
	}
	before := d.Text[m.At:offset]
	place = fmt.Sprintf("%s %d", m.Unit, m.N+strings.Count(before, "\n"))
	start := m.At + strings.LastIndexByte(before, '\n') + 1
	if line, _, _ := strings.Cut(d.Text[start:], "\n"); m.Unit == "line" && utf8.RuneCountInString(line) > longLine {
		place += fmt.Sprintf(", column %d", utf8.RuneCountInString(d.Text[start:offset])+1)
	}
	return join(m.Place, place), m.Page
}

// Cite is Place for a range, with the clause or the row that a page or a heading leaves open.
func (d Document) Cite(start, end int) (place string, page int) {
	place, page = d.Place(start)
	m := d.markAt(start)
	if m.Unit != "" {
		return place, page
	}
	if clause, ok := d.Blocks.At(structure.Clause, start); ok && m.Place != "" {
		place = join(place, clause.Name)
	}
	if rows := d.Blocks.Rows(d.Text[start:min(max(start, end), len(d.Text))], start); len(rows) == 1 && len(rows[0].Cells) > 0 {
		place = join(place, fmt.Sprintf("row “%.60s”", cmp.Or(rows[0].Cells...)))
	}
	return place, page
}

// outlinePlace names the clause or the heading at an offset, or else counts paragraphs.
func (d Document) outlinePlace(offset int) string {
	var s Section
	if i := sort.Search(len(d.Sections), func(i int) bool { return d.Sections[i].Start > offset }); i > 0 {
		s = d.Sections[i-1]
	}
	clause, numbered := d.Blocks.At(structure.Clause, offset)
	_, headed := d.Blocks.At(structure.Heading, clause.Start)
	switch n := len(s.Headings); {
	case numbered && !(headed && n > 0):
		return clause.Name
	case n > 0:
		return "under “" + s.Headings[n-1] + "”"
	}
	return fmt.Sprintf("paragraph %d", 1+strings.Count(d.Text[:offset], "\n\n"))
}

// Within returns d as a part of another file, in which it stands at a place.
func (d Document) Within(place string) Document {
	marks := slices.Clone(d.Marks)
	if len(marks) == 0 {
		marks = []Mark{d.markAt(0)}
	}
	for i, m := range marks {
		marks[i].Page, marks[i].Place = 0, join(place, m.Place)
	}
	d.Marks = marks
	return d
}

func join(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + ", " + inner
}
