package office

import (
	"cmp"
	"context"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A writer is one reading of an ODT file.
type writer struct {
	*file
	styles    odtStyles
	lists     map[string]*counter // by ID
	lastLists map[string]*counter // by style
	outline   counter
	deletions map[string]bool // IDs of tracked changes
	deleting  string          // the ID of the deletion that is open
	inObject  bool
}

// ReadODT reads an OpenDocument text, in the same form as ReadDOCX.
func ReadODT(ctx context.Context, src content.Source) content.Result {
	f, problem := open(ctx, src, "ODT")
	if problem != nil {
		return problem.Result()
	}
	ifThere := func(name, place string) *node {
		if !f.archive.Has(name) {
			return nil
		}
		return f.optional(name, place)
	}
	if ifThere("META-INF/manifest.xml", "list of parts").find("encryption-data") != nil {
		return content.Protected().Result()
	}
	if !f.archive.Has("content.xml") {
		return f.foreign().Result()
	}
	root, problem := f.parse("content.xml")
	if problem != nil {
		return problem.Result()
	}
	body := root.child("body", "text")
	switch {
	case root.child("body", "spreadsheet") != nil:
		return misnamed("ODT", "a spreadsheet", ".ods").Result()
	case root.child("body", "presentation") != nil:
		return misnamed("ODT", "a presentation", ".odp").Result()
	case body == nil:
		return f.foreign().Result()
	}
	shared := ifThere("styles.xml", "styles")
	w := &writer{file: f, lists: map[string]*counter{}, lastLists: map[string]*counter{}, deletions: deletionsOf(body)}
	w.styles = odtStylesOf(shared.child("styles"), root.child("automatic-styles"))
	f.write(w.blocks(body), content.Mark{})

	f.out.Close(0)
	w.styles = odtStylesOf(shared.child("styles"), shared.child("automatic-styles"))
	seen := map[string]bool{}
	for _, n := range shared.child("master-styles").all("header", "header-first", "header-left", "footer", "footer-first", "footer-left") {
		if name, _, _ := strings.Cut(n.name, "-"); n.attr("display") != "false" {
			f.writeMargins("page "+name, w.blocks(n), seen, !strings.HasSuffix(n.name, "-first"))
		}
	}
	meta := ifThere("meta.xml", "title and date").child("meta")
	return f.result(meta.child("title").text(), meta.child("date").text(), meta.child("creation-date").text())
}

// blocks reads the body, a section, a cell, a note or a shape.
func (w *writer) blocks(parent *node) (blocks []block) {
	for _, n := range parent.children() {
		blocks = append(blocks, w.block(n)...)
	}
	return blocks
}

func (w *writer) block(n *node) []block {
	switch {
	case w.fatal != nil, n.name == "tracked-changes", n.name == "forms", n.attr("display") == "none":
		return nil
	case n.name == "p" || n.name == "h":
		return w.paragraph(n, true)
	case n.name == "list":
		return w.list(n)
	case n.name == "table":
		return w.table(n)
	case n.name == "frame":
		return w.frame(n)
	}
	w.track(n)
	return w.blocks(n)
}

// paragraph returns a paragraph or a heading, and then what is anchored in it.
// A heading within a list has its number from that, and not from the outline.
func (w *writer) paragraph(n *node, outlined bool) []block {
	var l line
	style := n.attr("style-name")
	w.inline(n, &l, w.styles.look("paragraph", style, look{}))
	b := block{text: l.text.String(), marker: n.child("number").text()}
	if n.name == "h" {
		b.kind, b.level = heading, levelOf(n.number("outline-level", 1)-1)+1
		if outlined {
			b.marker = cmp.Or(w.outlineNumber(n, b.level-1), b.marker)
		}
	} else if w.styles.isTitle(style) {
		b.kind = title
	}
	return append([]block{b}, l.after...)
}

// deletionsOf returns the IDs of the deletions whose text was left in place. One that
// never ends is not among them: it would hide the rest of the document.
func deletionsOf(body *node) map[string]bool {
	deleted, ended := map[string]bool{}, map[string]bool{}
	for _, change := range body.child("tracked-changes").all("changed-region") {
		deleted[change.attr("id")] = change.child("deletion") != nil
	}
	for _, end := range body.all("change-end") {
		ended[end.attr("change-id")] = deleted[end.attr("change-id")]
	}
	return ended
}

// track follows the ends of a deletion whose text was left in place.
func (w *writer) track(n *node) {
	switch id := n.attr("change-id"); {
	case n.name == "change-start" && w.deletions[id]:
		w.deleting = id
	case n.name == "change-end" && id == w.deleting:
		w.deleting = ""
	}
}
