package layout

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// Write writes pages in reading order, and marks where each begins. It uses them up.
// It calls step after each page.
func Write(out *content.Builder, pages []*Page, outline []Bookmark, step func()) {
	words := vocabulary{}
	types := sizes{}
	for _, p := range pages {
		for _, l := range p.layers {
			for _, s := range l.spans {
				words.add(s.text)
			}
			types.add(l.spans)
		}
	}
	body := types.body()
	stripRunning(pages, body)
	var blocks []*block
	for _, p := range pages {
		for i, l := range p.layers {
			for _, column := range l.columns(l.spans, 0) {
				for _, b := range blocksOf(column, l.across) {
					if b.page = p; i > 0 || p.Stamped { // a stamp or a label neither heads nor ends the page's text
						b.Style, b.top = Style{Size: 0.8 * body}, false
					}
					blocks = append(blocks, b)
				}
			}
		}
		p.layers = nil
		step()
	}
	blocks = withoutPageNumbers(blocks)
	markHeadings(blocks, outline, body)
	w := writer{out: out, words: words}
	blocks = linked(blocks)
	for i, b := range blocks {
		w.block(b, i+1 < len(blocks) && blocks[i+1].item && blocks[i+1].level == 0)
	}
}

type writer struct {
	out   *content.Builder
	words vocabulary
	page  *Page
}

func (w *writer) block(b *block, itemFollows bool) {
	w.turnTo(b.page)
	switch {
	case b.table != nil:
		var rows []content.Row
		for i, cells := range b.table.rows {
			row := content.Row{Head: i < b.table.head}
			if p := b.table.turns[i]; p != nil {
				row.At, w.page = new(markOf(p)), p
			}
			for _, c := range cells {
				row.Cells = append(row.Cells, w.words.join(c))
			}
			rows = append(rows, row)
		}
		w.out.Table(rows)
	case b.level > 0:
		w.out.Heading(b.level, w.words.join(b.lines))
	default:
		end := "\n\n"
		if b.item && itemFollows {
			end = "\n"
		}
		if _, bullet := startsItem(b.lines[0]); b.item && bullet {
			b.lines[0] = "- " + strings.TrimLeft(b.lines[0], bullets+" ")
		}
		for ; b.rest != nil; b = b.rest {
			w.out.Write(w.words.before(w.words.join(b.lines), b.rest.lines[0]))
			w.turnTo(b.rest.page)
		}
		w.out.Write(w.words.join(b.lines) + end)
	}
}

func (w *writer) turnTo(p *Page) {
	if p == w.page || p.Number == 0 {
		return
	}
	w.page = p
	w.out.Mark(markOf(p))
}

func markOf(p *Page) content.Mark {
	place := fmt.Sprintf("page %d", p.Number)
	if p.Label != "" && p.Label != strconv.Itoa(p.Number) {
		place += " (printed " + p.Label + ")"
	}
	return content.Mark{Page: p.Number, Place: place}
}
