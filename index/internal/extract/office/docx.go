package office

import (
	"context"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A word is one reading of a DOCX file.
type word struct {
	*file
	styles    wordStyles
	numbering *wordNumbering
	notes     map[string]*wordNotes // by the element that refers to them
	fields    []bool                // those that are open; true while in a field's code
}

// ReadDOCX reads a Word document. Notes and text boxes follow the paragraph that
// they belong to, and page headers and footers come last.
func ReadDOCX(ctx context.Context, src content.Source) content.Result {
	f, problem := open(ctx, src, "DOCX")
	if problem != nil {
		return problem.Result()
	}
	main, properties, problem := f.mainPart("word/document.xml", "document")
	if problem != nil {
		return problem.Result()
	}
	w := &word{file: f, styles: stylesOf(f.optional(main.byKind["styles"], "styles"))}
	w.numbering = numberingOf(f.optional(main.byKind["numbering"], "numbering"), w.styles)
	w.notes = notesOf(f, main)
	f.write(w.blocks(main, main.root.child("body")), content.Mark{})

	f.out.Close(0)
	seenParts, seenLines := map[string]bool{}, map[string]bool{}
	for _, reference := range main.root.all("headerReference", "footerReference") {
		if name := main.byID[reference.attr("r:id")]; !seenParts[name] {
			seenParts[name] = true
			place := "page " + strings.TrimSuffix(reference.name, "Reference")
			p := f.part(name, place)
			f.writeMargins(place, w.blocks(p, p.root), seenLines, reference.attr("type") != "first")
		}
	}
	return f.resultWith(properties)
}

// blocks reads the body, a cell, a note or a text box of a part.
func (w *word) blocks(p part, parent *node) (blocks []block) {
	var l line
	flush := func(b block) {
		if b.text = l.text.String(); strings.TrimSpace(b.text) != "" || b.kind == heading {
			blocks = append(blocks, b)
		}
		blocks, l = append(blocks, l.after...), line{}
	}
	for _, n := range kept(parent, "p", "tbl", "altChunk") {
		if w.fatal != nil {
			break
		}
		if n.name == "p" {
			l.style = n.val("pPr", "pStyle")
			w.inline(p, n, &l)
			clear(w.fields) // a code that never ends must not hide the rest of the document
			// A paragraph whose end was deleted runs on into the next, and takes no number.
			if mark := n.child("pPr", "rPr"); mark.child("del") == nil && mark.child("moveFrom") == nil {
				flush(w.shape(n.child("pPr")))
			}
			continue
		}
		flush(block{})
		if n.name == "tbl" {
			blocks = append(blocks, w.table(p, n)...)
		} else {
			blocks = append(blocks, block{kind: embedded, part: p.byID[n.attr("r:id")]})
		}
	}
	flush(block{})
	return blocks
}

// kept returns the elements of some names, from within content controls and
// insertions too, but not from within deletions.
func kept(parent *node, names ...string) (found []*node) {
	for _, n := range parent.all(append(names, "del", "moveFrom")...) {
		if n.name != "del" && n.name != "moveFrom" {
			found = append(found, n)
		}
	}
	return found
}

// shape returns a paragraph without its text, and counts it if it is numbered.
func (w *word) shape(properties *node) block {
	s := w.styles.of(properties)
	b := block{kind: s.kind, level: s.outline}
	marker, depth, listed := w.numbering.next(s)
	w.spend(len(marker))
	switch {
	case listed && b.kind == paragraph:
		b.kind, b.level, b.marker = item, depth, marker
	case marker != bullet:
		b.marker = marker
	}
	return b
}

func (w *word) table(p part, n *node) []block {
	var grid [][]cell
	for _, tr := range kept(n, "tr") {
		if tr.child("trPr", "del") != nil {
			continue
		}
		var row []cell
		if skipped := tr.child("trPr", "gridBefore").number("val", 0); skipped > 0 {
			row = append(row, cell{span: skipped})
		}
		for _, tc := range kept(tr, "tc") {
			properties := tc.child("tcPr")
			down := properties.child("vMerge")
			c := cell{span: properties.child("gridSpan").number("val", 1), merged: down != nil && down.attr("val") != "restart"}
			if c.head = tr.on("trPr", "tblHeader"); properties.child("cellDel") == nil {
				c.blocks = w.blocks(p, tc)
			}
			row = append(row, c)
		}
		grid = append(grid, row)
	}
	return w.tableOf(grid)
}
