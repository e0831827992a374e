package office

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
)

type kind int

const (
	paragraph kind = iota
	title
	heading
	item
	table
	note     // a footnote, endnote or comment; it follows the block that refers to it
	picture  // its text is read by OCR, if at all
	embedded // a whole file within this one
)

// A block is a piece of a document, in reading order.
type block struct {
	kind   kind
	level  int    // of a heading, from 1, or of an item, from 0
	marker string // a number or a bullet
	text   string
	rows   []content.Row
	place  string  // of a note
	part   string  // of a picture or an embedded file; empty if that is outside this file
	area   float64 // of a picture as it is shown, in square inches
}

func (b block) line() string { return strings.TrimSpace(b.marker + " " + b.text) }

// aside reports whether a block stays out of the table cell or the note in which it stands.
func (b block) aside() bool { return b.kind >= note }

func (b block) hasWords() bool {
	return b.kind == table || b.kind == embedded || strings.ContainsFunc(b.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// flatten returns blocks as one line, and those that cannot be part of it.
func flatten(blocks []block) (text string, aside []block) {
	var pieces []string
	for _, b := range blocks {
		switch {
		case b.aside():
			aside = append(aside, b)
		case b.kind == table:
			var rows []string
			for _, row := range b.rows {
				if cells := slices.DeleteFunc(slices.Clone(row.Cells), func(s string) bool { return s == "" || s == content.Spanned }); len(cells) > 0 {
					rows = append(rows, strings.Join(cells, ", "))
				}
			}
			pieces = append(pieces, "("+strings.Join(rows, "; ")+")")
		case strings.TrimSpace(b.text) != "":
			pieces = append(pieces, b.line())
		}
	}
	return content.OneLine(strings.Join(pieces, " ")), aside
}

// noteOf makes a note from its content. Its label is such as "[^2]" or "Comment".
func noteOf(label, place string, blocks []block) []block {
	text, aside := flatten(blocks)
	if text == "" {
		return aside
	}
	return append([]block{{kind: note, marker: label + ":", text: text, place: place}}, aside...)
}

func commentOf(author string, blocks []block) []block {
	if author = content.OneLine(author); author != "" {
		return noteOf("Comment by "+author, "comment", blocks)
	}
	return noteOf("Comment", "comment", blocks)
}
