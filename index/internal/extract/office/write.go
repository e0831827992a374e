package office

import (
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// write writes a document's body or a slide, which stands at a mark.
func (f *file) write(blocks []block, at content.Mark) {
	onlyPictures := !slices.ContainsFunc(blocks, block.hasWords)
	onlyTitled := !slices.ContainsFunc(blocks, func(b block) bool { return b.kind != title && b.kind != heading && b.hasWords() })
	seen := map[string]bool{}
	for _, b := range blocks {
		if !f.spend(0) {
			return
		}
		f.mark(at)
		switch b.kind {
		case title, heading:
			f.writeHeading(b)
		case paragraph:
			f.out.Paragraph(b.line())
		case item:
			f.out.Item(b.level, b.marker, b.text)
		case table:
			f.out.Table(b.rows)
		case note:
			f.mark(content.Mark{Page: at.Page, Place: within(at.Place, b.place)})
			f.out.Paragraph(b.line())
		case picture, embedded:
			if !seen[b.part] && (b.kind == embedded || onlyPictures || b.area >= scanArea || onlyTitled && !b.isLogo()) {
				seen[b.part] = true
				f.writeNested(b, at, len(seen), onlyPictures)
			}
		}
	}
}

func (f *file) mark(m content.Mark) {
	if m != f.at {
		f.at = m
		f.out.Mark(m)
	}
}

func (f *file) writeHeading(b block) {
	switch {
	case strings.TrimSpace(b.line()) == "":
	case len(b.line()) > content.MaxHeading:
		// Contracts give heading styles to whole clauses. Such a clause still ends the one before it.
		f.out.Close(max(b.level, 1))
		f.out.Paragraph(b.line())
	case b.kind == title && f.title == "":
		f.title = b.text
		f.out.Paragraph(b.line())
	default:
		f.out.Heading(max(b.level, 1), b.line())
	}
}

// writeMargins writes page headers or footers, each line once. Bare page numbers are left out.
// Those that run on every page are shown, but are in no passage.
func (f *file) writeMargins(place string, blocks []block, seen map[string]bool, running bool) {
	for _, b := range blocks {
		line, _ := flatten([]block{b})
		if b.kind == table {
			line = strings.TrimSuffix(strings.TrimPrefix(line, "("), ")")
		}
		if !seen[line] && (len(line) > len("- 100 -") || strings.ContainsFunc(line, unicode.IsLetter)) {
			seen[line] = true
			if f.mark(content.Mark{Place: place}); running {
				f.out.Skip(line + "\n\n")
			} else {
				f.out.Paragraph(line)
			}
		}
	}
}

func within(outer, inner string) string {
	if outer == "" {
		return inner
	}
	return outer + ", " + inner
}
