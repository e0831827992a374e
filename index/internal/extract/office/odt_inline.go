package office

import (
	"path"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// spaces turns the line breaks of the XML into the spaces that they stand for.
var spaces = strings.NewReplacer("\n", " ", "\t", " ")

// inline reads the content of a paragraph.
func (w *writer) inline(parent *node, l *line, shown look) {
	for _, n := range parent.children() {
		w.track(n)
		if n.name == "span" {
			w.inline(n, l, w.styles.look("text", n.attr("style-name"), shown))
			continue
		}
		if w.deleting != "" || shown.hidden || shown.struck {
			continue
		}
		switch n.name {
		case "":
			text := content.Symbols(shown.font, spaces.Replace(n.chars))
			if shown.raised {
				text = raised(text)
			}
			l.text.WriteString(text)
		case "s":
			l.text.WriteByte(' ')
		case "tab":
			l.text.WriteByte('\t')
		case "line-break":
			l.text.WriteByte('\n')
		case "number", "ruby-text", "script":
		case "note":
			number := n.child("note-citation").text()
			l.text.WriteString(noteLabel(number))
			l.after = append(l.after, noteOf(noteLabel(number), n.attr("note-class")+" "+number, w.blocks(n.child("note-body")))...)
		case "annotation":
			l.after = append(l.after, commentOf(n.child("creator").text(), w.blocks(n))...)
		case "frame", "g", "custom-shape", "rect", "ellipse", "circle", "polygon", "polyline", "path", "line", "connector", "caption":
			l.after = append(l.after, w.block(n)...)
		default:
			w.inline(n, l, shown)
		}
	}
}

// frame reads a text box, an object or a picture. Its other children are the same thing in other forms.
func (w *writer) frame(n *node) []block {
	if box := n.child("text-box"); box != nil {
		return w.blocks(box)
	}
	if object := n.child("object"); object != nil {
		return w.object(path.Join(object.attr("href"), "content.xml"))
	}
	if object := n.child("object-ole"); object != nil {
		return []block{{kind: embedded, part: path.Clean(object.attr("href"))}}
	}
	images := n.all("image")
	if len(images) == 0 {
		return w.blocks(n)
	}
	// The last form is the one that every program can show.
	b := block{kind: picture, part: images[len(images)-1].attr("href"), area: inches(n.attr("width")) * inches(n.attr("height"))}
	if !w.archive.Has(b.part) {
		b.part = ""
	}
	return append(w.blocks(images[0]), b)
}

// object reads a chart, a spreadsheet or an equation that is stored within the file.
func (w *writer) object(name string) []block {
	if !w.archive.Has(name) {
		return []block{{kind: embedded}}
	}
	if w.inObject { // it may hold itself
		return nil
	}
	w.inObject = true
	defer func() { w.inObject = false }()
	root := w.optional(name, "embedded object")
	if root != nil && root.name == "math" {
		return []block{{text: root.find("annotation").text()}}
	}
	return w.blocks(root.child("body"))
}
