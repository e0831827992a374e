package office

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A line is a paragraph that is being read, and the blocks that will follow it.
type line struct {
	text  strings.Builder
	after []block
	style string // the ID of a Word paragraph's
}

// inline reads the content of a paragraph.
func (w *word) inline(p part, parent *node, l *line) {
	for _, n := range parent.children() {
		switch n.name {
		case "pPr", "sdtPr", "del", "moveFrom":
		case "r":
			w.run(p, n, l)
		case "oMath":
			l.text.WriteString(formula(n))
		default:
			w.inline(p, n, l)
		}
	}
}

func (w *word) run(p part, r *node, l *line) {
	properties := r.child("rPr")
	hidden := properties.on("vanish") || w.styles.strike(properties, l.style)
	for _, n := range r.kids {
		if n.name == "fldChar" {
			w.field(n, l)
		}
		if hidden || slices.Contains(w.fields, true) {
			continue
		}
		switch n.name {
		case "t":
			text := content.Symbols(properties.child("rFonts").attr("ascii"), n.text())
			if properties.val("vertAlign") == "superscript" {
				text = raised(text)
			}
			l.text.WriteString(text)
		case "tab", "ptab":
			l.text.WriteByte('\t')
		case "br", "cr":
			l.text.WriteByte('\n')
		case "noBreakHyphen":
			l.text.WriteByte('-')
		case "sym":
			if code, err := strconv.ParseUint(n.attr("char"), 16, 16); err == nil {
				l.text.WriteString(content.Symbols(n.attr("font"), string(rune(code))))
			}
		case "ruby":
			w.inline(p, n.child("rubyBase"), l)
		case "footnoteReference", "endnoteReference", "commentReference":
			w.note(n, r, l)
			if n.flag("customMarkFollows") {
				return
			}
		case "drawing", "pict", "object":
			l.after = append(l.after, w.drawing(p, n)...)
		}
	}
}

// field follows the marks between a field's code and its result. A form's box or
// list has no result, so its state is written.
func (w *word) field(n *node, l *line) {
	const deepest = 64
	switch last := len(w.fields) - 1; n.attr("fldCharType") {
	case "begin":
		w.fields = append(w.fields[max(0, last-deepest):], true)
	case "separate":
		if last >= 0 {
			w.fields[last] = false
		}
	case "end":
		w.fields = w.fields[:max(last, 0)]
	}
	if box := n.child("ffData", "checkBox"); box.on("checked") || box.child("checked") == nil && box.on("default") {
		l.text.WriteString("☒")
	} else if box != nil {
		l.text.WriteString("☐")
	}
	list := n.child("ffData", "ddList")
	if entries, i := list.all("listEntry"), list.child("result").number("val", 0); i >= 0 && i < len(entries) {
		l.text.WriteString(entries[i].attr("val"))
	}
}

// drawing reads text boxes, pictures, charts and embedded files.
func (w *word) drawing(p part, n *node) (blocks []block) {
	if object := n.child("OLEObject"); object != nil {
		return objectOf(p, object, object.attr("ProgID"))
	}
	area := areaOf(n.find("extent"))
	if area == 0 {
		area = styledArea(n.child("shape").attr("style"))
	}
	for _, k := range n.all("txbxContent", "blip", "imagedata", "chart", "relIds", "textpath") {
		switch k.name {
		case "txbxContent":
			blocks = append(blocks, w.blocks(p, k)...)
		case "textpath": // WordArt
			if !strings.Contains(n.child("shape").attr("id"), "WaterMark") {
				blocks = append(blocks, block{text: k.attr("string")})
			}
		default:
			blocks = append(blocks, w.graphic(p, k, area, "drawing")...)
		}
	}
	return blocks
}
