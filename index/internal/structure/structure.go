// Package structure says what the parts of a document's text are: headings, clauses, lists,
// warnings, tables and quoted mail. Readers record what their format marks, Find adds what is only
// typed, and the index stores the result, so that nothing later has to guess.
package structure

import (
	"cmp"
	"slices"
)

// A Kind is what a block is. Kinds are stored in indexes and printed as JSON.
type Kind string

// The kinds.
const (
	Heading Kind = "heading"
	Clause  Kind = "clause" // with all that stands under its number
	Item    Kind = "item"   // of a list
	Warning Kind = "warning"
	Code    Kind = "code"
	Quote   Kind = "quote" // words of an earlier message, or of another text

	// In a table each line is a row, written as "| a | b |", unless it is blank or in a header.
	TableRows Kind = "table"
	Header    Kind = "header" // which a long table repeats
	Group     Kind = "group"  // a row that only labels others, and those
	Total     Kind = "total"
	Hidden    Kind = "hidden" // a row that its sheet does not show
)

// A Block is a range of bytes in a document's text. Blocks may lie inside one another.
type Block struct {
	Kind  Kind `json:"kind"`
	Start int  `json:"start"`
	End   int  `json:"end"`
	// Level is the depth of a heading or a clause, from 1.
	Level int `json:"level,omitempty"`
	// Name is a heading's words, a clause's citation such as "clause 4.2(a)", a group's label,
	// or a quote's author.
	Name string `json:"name,omitempty"`
	// Number is a clause's, as other clauses refer to it: "4.2".
	Number string `json:"number,omitempty"`
	// Title is the words that head a clause, if it has any.
	Title string `json:"title,omitempty"`
	// Date is a quote's, as it was written.
	Date  string `json:"date,omitempty"`
	Table *Table `json:"table,omitempty"`
}

// Blocks are in order of their starts, and the outer first.
type Blocks []Block

// Sorted puts blocks in their order, without repeats.
func (bs Blocks) Sorted() Blocks {
	order := func(a, b Block) int {
		return cmp.Or(a.Start-b.Start, b.End-a.End, a.Level-b.Level, cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortStableFunc(bs, order)
	return slices.CompactFunc(bs, func(a, b Block) bool { return order(a, b) == 0 })
}

// Shifted returns copies for a text that is put at an offset in another.
func (bs Blocks) Shifted(offset int) Blocks {
	out := slices.Clone(bs)
	for i := range out {
		out[i].Start, out[i].End = out[i].Start+offset, out[i].End+offset
	}
	return out
}

// At returns the innermost block of a kind that holds an offset.
func (bs Blocks) At(kind Kind, offset int) (Block, bool) {
	for _, b := range slices.Backward(bs) {
		if b.Kind == kind && b.Start <= offset && offset < b.End {
			return b, true
		}
	}
	return Block{}, false
}

// Overlap reports whether a block of a kind shares any bytes with a range.
func (bs Blocks) Overlap(kind Kind, start, end int) bool {
	return slices.ContainsFunc(bs, func(b Block) bool { return b.Kind == kind && b.Start < end && start < b.End })
}

// StartIn reports whether a block of a kind starts within a range.
func (bs Blocks) StartIn(kind Kind, start, end int) bool {
	return slices.ContainsFunc(bs, func(b Block) bool { return b.Kind == kind && start <= b.Start && b.Start < end })
}

// Sweep returns a function that gives the blocks which overlap each of some ranges, taken in order.
func (bs Blocks) Sweep() func(start, end int) Blocks {
	var open Blocks
	return func(start, end int) Blocks {
		for ; len(bs) > 0 && bs[0].Start < end; bs = bs[1:] {
			open = append(open, bs[0])
		}
		open = slices.DeleteFunc(open, func(b Block) bool { return b.End <= start })
		return slices.Clone(open)
	}
}
