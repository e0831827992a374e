package layout

import (
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Gaps, in ems.
const (
	wordGap = 0.35 // more than a plain space
	cellGap = 0.8  // more than a stretched one
)

// A span is text on one baseline with no wide gap in it, or a whole ruled table.
// Its box is as high as a capital, so that those of neighbouring lines do not touch.
type span struct {
	Box
	Style
	text  string
	order int // in which it is drawn
	table *table
	item  bool // it began as a marker that stood apart
}

// accents are those that TeX draws as glyphs of their own, before their letter.
var accents = map[string]string{"¨": "\u0308", "´": "\u0301", "`": "\u0300", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˚": "\u030a", "¸": "\u0327"}

// spansOf joins glyphs of one turn. No span crosses a vertical rule.
func spansOf(glyphs []Glyph, down []Box) (spans []span) {
	var s span
	var text strings.Builder
	var last Box
	raised := false
	// Where words are parted by typed spaces, a gap without one parts cells, however narrow.
	typed := count(glyphs, func(g Glyph) bool { return g.Typed })
	spacesTyped := typed > 2 && 4*typed > count(glyphs, func(g Glyph) bool { return g.Space })
	end := func() {
		if s.text = tidy(text.String()); s.text != "" && (len(s.text) < 4 || strings.Trim(s.text, "-= ") != "") { // and is no typed rule
			s.Y0 = s.Y1 - 0.7*s.Size
			spans = append(spans, s)
		}
		text.Reset()
	}
	for i := 0; i < len(glyphs); i++ {
		g := glyphs[i]
		if mark := accents[g.Text]; mark != "" && i+1 < len(glyphs) {
			x, _ := g.Upright(g.Turn).centre()
			if next := glyphs[i+1]; x > next.Upright(g.Turn).X0 && x < next.Upright(g.Turn).X1 {
				next.Text, next.Space = norm.NFC.String(strings.ReplaceAll(next.Text, "ı", "i")+mark), g.Space
				g, i = next, i+1
			}
		}
		box, base := g.Upright(g.Turn), Box{g.X, g.Y, g.X, g.Y}.Upright(g.Turn).Y0
		em, gap := max(s.Size, g.Size), box.X0-s.X1
		near := gap < cellGap*em && box.X0 > last.X0-0.6*em
		if spacesTyped && !g.Typed && gap > wordGap*em && !wide(first(g.Text)) {
			near = false
		}
		// A currency sign is set at the left of its column, close to the figure before it.
		if gap > 0.1*em && isCurrency(g.Text) && figureLike(text.String()) {
			near = false
		}
		if text.Len() == 0 || !near || math.Abs(base-s.Y1) > 0.55*em || gap > 0.1*em && ruled(down, s.X1-0.1*em, box.X0+0.1*em, base-0.3*em) {
			end()
			s, raised = span{Box: Box{box.X0, base, box.X1, base}, Style: g.Style, order: len(spans)}, false
		} else {
			// A raised digit must not be read as one more digit of a number.
			up := !g.Scanned && g.Size < 0.85*s.Size && base < s.Y1-0.2*em && strings.Contains("0123456789-−", g.Text)
			tight := wide(first(g.Text)) && wide(final(text.String())) && (g.Scanned || gap < 0.4*em)
			if !tight && (g.Space || gap > wordGap*em) {
				text.WriteByte(' ')
			} else if up && !raised {
				text.WriteByte('^')
			}
			raised = up
			if g.Size > s.Size && text.Len() <= 4 { // it began with a mark or a bullet
				s.Size, s.Y1 = g.Size, base
			}
			s.X0, s.X1 = min(s.X0, box.X0), max(s.X1, box.X1)
			if unicode.IsLetter(first(g.Text)) {
				s.Bold, s.Italic = s.Bold && g.Bold, s.Italic && g.Italic
			}
		}
		text.WriteString(g.Text)
		last = box
	}
	end()
	return joined(spans, down)
}

// joined unites spans that touch but were drawn apart, and list markers with their text.
func joined(spans []span, down []Box) (out []span) {
	for _, row := range rowsOf(spans) {
		start := len(out)
		for i, s := range row {
			if n := len(out) - 1; n >= start {
				prev := &out[n]
				gap := s.X0 - prev.X1
				if s.text == prev.text && math.Abs(s.X0-prev.X0) < 0.2*s.Size {
					continue // drawn twice, for a shadow or for weight
				}
				leads := gap < 4*s.Size && isMarker(prev.text) && hasWord(s.text) &&
					(strings.Contains(bullets+boxes, prev.text) || (i == len(row)-1 || long(s)) && (n == start || long(out[n-1])))
				if (gap < wordGap*s.Size && gap > -s.Size && !(isCurrency(s.text) && figureLike(prev.text)) || leads) && !ruled(down, prev.X1-1, s.X0+1, s.Y1-0.3*s.Size) {
					if leads && prev.text == "o" { // Word's second bullet
						prev.text = "◦"
					}
					text := prev.text + s.text
					if leads || gap > 0.15*s.Size {
						text = spaced(prev.text, s.text)
					}
					if len(s.text) > len(prev.text) {
						prev.Style, prev.Y0, prev.Y1 = s.Style, s.Y0, s.Y1
					}
					prev.item = prev.item || leads
					prev.text, prev.X1 = text, max(prev.X1, s.X1)
					continue
				}
			}
			out = append(out, s)
		}
	}
	return out
}

func slantedSpan(glyphs []Glyph) span {
	var text strings.Builder
	for _, g := range glyphs {
		if g.Space {
			text.WriteByte(' ')
		}
		text.WriteString(g.Text)
	}
	return span{Box: glyphs[0].Box, Style: Style{Size: 1}, text: tidy(text.String())}
}
