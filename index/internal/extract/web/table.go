package web

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/gloss/gloss/index/internal/extract/content"
)

const (
	maxSpan  = 1000       // columns, as in browsers
	maxCells = 20_000_000 // in a page, with those that spans cover
	longCell = 1500       // bytes, past which a cell under no header is running text
)

func tooMuchText() *content.Problem { return content.Over("%d MiB of text", content.MaxText>>20) }

// table writes a table of data as one, and a table that only lays out a page as text.
func (w *writer) table(n *html.Node) {
	var captions []content.Row
	var rows [][]*html.Node
	var groupEnds []int // for each row, the row after its group
	for group := range n.ChildNodes() {
		if group.Type != html.ElementNode || leftOut(group) {
			continue
		}
		if group.Data == "caption" {
			captions = append(captions, content.Row{Cells: []string{flat(group)}})
		}
		for _, tr := range childrenNamed(group, "tr") {
			rows = append(rows, childrenNamed(tr, "td", "th"))
		}
		for len(groupEnds) < len(rows) {
			groupEnds = append(groupEnds, len(rows))
		}
	}
	if isData(n, rows) {
		if w.b.Table(append(captions, w.grid(rows, groupEnds)...)); w.b.Len() > content.MaxText {
			w.problem = tooMuchText()
		}
		return
	}
	for _, caption := range captions {
		w.b.Paragraph(caption.Cells[0])
	}
	for _, cells := range rows {
		w.layoutRow(cells)
	}
}

// layoutRow keeps a short label, such as a clause's number, on the line of the cell beside it.
func (w *writer) layoutRow(cells []*html.Node) {
	short := func(cell *html.Node) bool {
		return find(cell, isStructure) == nil && len(flat(cell)) <= longCell
	}
	if len(cells) > 1 && !slices.ContainsFunc(cells, func(c *html.Node) bool { return !short(c) }) {
		for _, cell := range cells {
			w.text(flat(cell) + " ")
		}
		w.flush()
		return
	}
	for _, cell := range cells {
		w.block(cell)
	}
}

func isStructure(n *html.Node) bool { return n.Data == "table" || n.Data == "pre" || isHeading(n) }

func isData(table *html.Node, rows [][]*html.Node) bool {
	if role := attr(table, "role"); role == "presentation" || role == "none" {
		return false
	}
	if len(rows) > 1 && slices.ContainsFunc(rows, func(cells []*html.Node) bool {
		return len(cells) > 1 && slices.ContainsFunc(cells, func(c *html.Node) bool { return c.Data == "th" })
	}) {
		return true
	}
	if find(table, isStructure) != nil {
		return false
	}
	full, first := 0, true
	for _, cells := range rows {
		filled := 0
		for _, cell := range cells {
			text := flat(cell)
			if len(text) > longCell || first && isBullet(text) {
				return false
			}
			if text != "" {
				filled, first = filled+1, false
			}
		}
		if filled > 1 {
			full++
		}
	}
	return full > 1
}

func isBullet(s string) bool { return s == "•" || s == "●" || s == "·" || s == "▪" }

// grid gives each cell its column, and repeats the cells that span rows.
func (w *writer) grid(rows [][]*html.Node, groupEnds []int) (out []content.Row) {
	type span struct {
		text string
		end  int // the first row that it does not cover
	}
	var spans []span // by column
	size := w.b.Len()
	for y, cells := range rows {
		x := 0
		for _, cell := range cells {
			for x < len(spans) && spans[x].end > y {
				x++
			}
			end := groupEnds[y]
			if down := number(cell, "rowspan", 1); down != 0 {
				end = y + min(max(down, 1), end-y)
			}
			text := flat(cell)
			for range min(max(number(cell, "colspan", 1), 1), maxSpan) {
				if x == len(spans) {
					spans = append(spans, span{})
				}
				spans[x], text, x = span{text, end}, content.Spanned, x+1
			}
			if w.cells+len(spans) > maxCells {
				break
			}
		}
		if w.cells += len(spans); w.cells > maxCells {
			w.problem = content.Over("%d million table cells", maxCells/1_000_000)
			return nil
		}
		texts := make([]string, len(spans))
		for x, s := range spans {
			if s.end > y {
				texts[x], size = s.text, size+len(s.text)
			}
		}
		if size > content.MaxText {
			w.problem = tooMuchText()
			return nil
		}
		out = append(out, content.Row{Cells: texts, Head: len(cells) > 0 && !slices.ContainsFunc(cells, func(c *html.Node) bool {
			return c.Data != "th" && c.Parent.Parent.Data != "thead" && flat(c) != ""
		})})
	}
	return out
}

func childrenNamed(n *html.Node, names ...string) (found []*html.Node) {
	for c := range n.ChildNodes() {
		if c.Type == html.ElementNode && slices.Contains(names, c.Data) && !leftOut(c) {
			found = append(found, c)
		}
	}
	return found
}
