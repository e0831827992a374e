// Package layout turns characters that stand on pages, from a PDF or from OCR, into
// headings, paragraphs, lists and tables in reading order.
//
// Glyphs join into spans, which end at wide gaps. Ruled tables and running heads are
// taken out. What is left is cut into columns, and the rows of each column become
// tables or paragraphs. The y axis points down, and distances are judged in ems.
package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Box is a rectangle with X0 <= X1 and Y0 <= Y1.
type Box struct{ X0, Y0, X1, Y1 float64 }

// Between returns the box with two opposite corners.
func Between(x0, y0, x1, y1 float64) Box {
	return Box{min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)}
}

// Width returns the box's extent along x.
func (b Box) Width() float64 { return b.X1 - b.X0 }

// Height returns the box's extent along y.
func (b Box) Height() float64 { return b.Y1 - b.Y0 }

// Upright returns the box as seen by someone who reads text of a Turn.
func (b Box) Upright(turn int) Box {
	for range turn % 4 {
		b = Box{b.Y0, -b.X1, b.Y1, -b.X0}
	}
	return b
}

func (b Box) union(o Box) Box {
	return Box{min(b.X0, o.X0), min(b.Y0, o.Y0), max(b.X1, o.X1), max(b.Y1, o.Y1)}
}

func (b Box) centre() (x, y float64) { return (b.X0 + b.X1) / 2, (b.Y0 + b.Y1) / 2 }

// Slanted is the Turn of text that is parallel to no edge of the page, such as a watermark.
const Slanted = 4

// Turn returns the quarter turns clockwise of text that runs along a vector, or Slanted.
func Turn(dx, dy float64) int {
	quarters := math.Atan2(dy, dx) / (math.Pi / 2)
	if !(math.Abs(quarters-math.Round(quarters)) < 0.12) {
		return Slanted
	}
	return (int(math.Round(quarters)) + 4) % 4
}

// A Style is how text is set.
type Style struct {
	Size         float64
	Bold, Italic bool
	Scanned      bool // the size is a guess from the ink
}

func (s Style) sameSize(o Style) bool {
	tolerance := 0.07
	if s.Scanned {
		tolerance = 0.3
	}
	return math.Abs(s.Size-o.Size) <= tolerance*max(s.Size, o.Size)
}

// A Glyph is a character, or a word that OCR found.
type Glyph struct {
	Text string
	Box          // on the page
	X, Y float64 // a point on its baseline
	Style
	// Faint is set for light grey, or what is Translucent.
	Faint, Translucent bool
	Turn               int
	Space              bool // white space comes before it
	Typed              bool // that space is a character in the file, not just a gap
}

// A Page is the text of one page. A Number of 0 is a picture, which has no pages.
type Page struct {
	Number int
	Label  string // the number that the file says is printed on it
	// Stamped is set if the text is a stamp on a picture that was not read.
	Stamped bool
	layers  []*layer
}

// A layer is the text of a page that runs in one direction, seen upright.
type layer struct {
	Box
	spans   []span
	across  []Box // horizontal rules
	weight  int   // bytes of text
	slanted bool
}

// Add puts text on the page, whose edges are given. Glyphs are in the order in which
// they are drawn, and rules are straight lines. Text of two calls is never mixed.
func (p *Page) Add(edges Box, glyphs []Glyph, rules []Box) {
	byTurn := map[int][]Glyph{}
	for _, g := range inReadingOrder(vertical(withoutWatermarks(glyphs))) {
		if g.Size > 0 {
			byTurn[g.Turn] = append(byTurn[g.Turn], g)
		}
	}
	for _, turn := range slices.Sorted(maps.Keys(byTurn)) {
		across, down := straighten(rules, turn)
		l := &layer{Box: edges.Upright(turn), across: across, slanted: turn == Slanted}
		if l.slanted {
			l.spans = []span{slantedSpan(byTurn[turn])}
		} else {
			l.spans = spansOf(byTurn[turn], down)
		}
		for _, s := range l.spans {
			l.weight += len(s.text)
		}
		l.spans = withoutLineNumbers(withGrids(l.spans, across, down))
		p.layers = append(p.layers, l)
	}
	slices.SortStableFunc(p.layers, func(a, b *layer) int { return cmp.Compare(b.weight, a.weight) })
}

// Empty reports whether the page has no text.
func (p *Page) Empty() bool { return len(p.layers) == 0 }

// sizes counts the bytes of text in each size of type.
type sizes map[float64]int

func (z sizes) add(spans []span) sizes {
	for _, s := range spans {
		z[s.Size] += max(len(s.text), 1)
	}
	return z
}

// body returns the size in which most of the text is set.
func (z sizes) body() float64 {
	total := 0
	for _, n := range z {
		total += n
	}
	for _, size := range slices.Sorted(maps.Keys(z)) {
		if total -= 2 * z[size]; total <= 0 {
			return size
		}
	}
	return 1
}
