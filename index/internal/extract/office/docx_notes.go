package office

import "cmp"

// wordNotes are a document's footnotes, its endnotes or its comments.
type wordNotes struct {
	part
	kind   string
	unread map[string]*node // by ID
	format string
	next   int
}

// notesOf returns the notes of each kind, by the name of the element that refers to them.
func notesOf(f *file, main part) map[string]*wordNotes {
	settings := f.optional(main.byKind["settings"], "settings")
	all := map[string]*wordNotes{}
	for _, k := range [][2]string{{"footnote", "decimal"}, {"endnote", "lowerRoman"}, {"comment", ""}} {
		kind, usual := k[0], k[1]
		local, global := main.root.child("body", "sectPr", kind+"Pr"), settings.child(kind+"Pr")
		notes := &wordNotes{
			part:   f.part(main.byKind[kind+"s"], kind+"s"),
			kind:   kind,
			unread: map[string]*node{},
			format: cmp.Or(local.val("numFmt"), global.val("numFmt"), usual),
			next:   cmp.Or(local.child("numStart"), global.child("numStart")).number("val", 1),
		}
		for _, n := range notes.root.all(kind) {
			notes.unread[n.attr("id")] = n
		}
		all[kind+"Reference"] = notes
	}
	return all
}

// note writes the mark of a note that a run refers to, and puts the note after the line.
// Notes have the numbers that are shown, which are not their IDs.
func (w *word) note(reference, run *node, l *line) {
	notes, id := w.notes[reference.name], reference.attr("id")
	n := notes.unread[id]
	if n == nil {
		return
	}
	delete(notes.unread, id)
	if notes.kind == "comment" {
		l.after = append(l.after, commentOf(n.attr("author"), w.noteBlocks(notes.part, n))...)
		return
	}
	number := cmp.Or(run.child("t").text(), "*")
	if !reference.flag("customMarkFollows") {
		number = numeral(notes.format, notes.next)
		notes.next++
	}
	label := noteLabel(number)
	l.text.WriteString(label)
	l.after = append(l.after, noteOf(label, notes.kind+" "+number, w.noteBlocks(notes.part, n))...)
}

// noteBlocks reads a note. Word has no notes within notes, so none are followed.
func (w *word) noteBlocks(p part, n *node) []block {
	none := &wordNotes{}
	inner := word{file: w.file, styles: w.styles, numbering: w.numbering, notes: map[string]*wordNotes{
		"footnoteReference": none, "endnoteReference": none, "commentReference": none,
	}}
	return inner.blocks(p, n)
}

// noteLabel writes a note's number as Markdown does, apart from the word or figure before it.
func noteLabel(number string) string { return "[^" + number + "]" }
