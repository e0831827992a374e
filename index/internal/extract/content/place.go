package content

import (
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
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

// Place says where in its file a person would look for d.Text[offset], and on which page, or 0.
func (d Document) Place(offset int) (place string, page int) {
	m := Mark{Unit: "line", N: 1}
	if i := sort.Search(len(d.Marks), func(i int) bool { return d.Marks[i].At > offset }); i > 0 {
		m = d.Marks[i-1]
	} else if d.Line > 0 {
		return fmt.Sprintf("line %d", d.Line), 0
	}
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

var clause = regexp.MustCompile(`^\s*(?:(\d{1,3}(?:\.\d{1,3})+)\.?\s|(第[\d一二三四五六七八九十百零]+[条條]))`)

var wholeClause = regexp.MustCompile(`^(\d{1,3})\.\s`)

// outlinePlace names the clause or the heading at an offset, or else counts paragraphs.
func (d Document) outlinePlace(offset int) string {
	var s Section
	if i := sort.Search(len(d.Sections), func(i int) bool { return d.Sections[i].Start > offset }); i > 0 {
		s = d.Sections[i-1]
	}
	rest, _, _ := strings.Cut(d.Text[offset:], "\n")
	number, step := "", 0
	for line := range strings.Lines(d.Text[s.Start : offset+len(rest)]) {
		if m := clause.FindStringSubmatch(line); m != nil {
			number, step = m[1]+m[2], 0
		} else if m := wholeClause.FindStringSubmatch(line); m != nil && number != "" {
			// "2." after "1.3" is the next clause, unless it is the next step of a list.
			n, _ := strconv.Atoi(m[1])
			if top, _, _ := strings.Cut(number, "."); n != step+1 && top == strconv.Itoa(n-1) {
				number, n = m[1], 0
			}
			step = n
		}
	}
	switch n := len(s.Headings); {
	case number != "":
		return "clause " + number
	case n > 0:
		return "under “" + s.Headings[n-1] + "”"
	}
	return fmt.Sprintf("paragraph %d", 1+strings.Count(d.Text[:offset], "\n\n"))
}

func join(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + ", " + inner
}
