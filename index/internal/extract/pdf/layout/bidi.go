package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// inReadingOrder makes one glyph of each stretch of a line that has Arabic or Hebrew in it. Files
// draw those in any order, so only where the glyphs stand is trusted.
func inReadingOrder(glyphs []Glyph) (out []Glyph) {
	backwards := count(glyphs, func(g Glyph) bool { return rightToLeft(g.Text) })
	if backwards == 0 {
		return glyphs
	}
	mostly := backwards > count(glyphs, func(g Glyph) bool { return directionOf(g) == bidi.L })
	for start, end := 0, 1; start < len(glyphs); start, end = end, end+1 {
		for end < len(glyphs) && glyphs[start].Turn == 0 && math.Abs(glyphs[end].Y-glyphs[start].Y) < 0.6*glyphs[start].Size {
			end++
		}
		line := glyphs[start:end]
		if !slices.ContainsFunc(line, func(g Glyph) bool { return rightToLeft(g.Text) }) {
			out = append(out, line...)
			continue
		}
		line = clusters(line)
		for from, to := 0, 1; from < len(line); from, to = to, to+1 {
			for to < len(line) && line[to].X0-line[to-1].X1 < cellGap*line[to].Size {
				to++
			}
			out = append(out, logical(line[from:to], mostly))
		}
	}
	return out
}

// clusters returns a line's glyphs from left to right, with the letters of a ligature, and a
// letter and its marks, as one.
func clusters(line []Glyph) (out []Glyph) {
	var marks []Glyph
	for _, g := range line {
		switch n := len(out) - 1; {
		case unicode.Is(unicode.Mn, first(g.Text)):
			marks = append(marks, g)
		case n >= 0 && g.Box == out[n].Box && g.Text == "ل" && strings.Contains("اأإآ", out[n].Text):
			out[n].Text = g.Text + out[n].Text // PDFium turns a ligature round with the rest
		case n >= 0 && g.Box == out[n].Box:
			out[n].Text += g.Text
		default:
			out = append(out, g)
		}
	}
	slices.SortStableFunc(out, func(a, b Glyph) int { return cmp.Compare(a.X0+a.X1, b.X0+b.X1) })
	for _, mark := range marks {
		x, _ := mark.centre()
		if i, _ := slices.BinarySearchFunc(out, x, func(g Glyph, x float64) int { return cmp.Compare(g.X1, x) }); len(out) > 0 {
			out[min(i, len(out)-1)].Text += mark.Text
		}
	}
	return out
}

// directionOf returns bidi.R, bidi.L, bidi.EN for a digit, or bidi.ON for what takes that of its neighbours.
func directionOf(g Glyph) bidi.Class {
	for _, r := range g.Text {
		switch p, _ := bidi.LookupRune(r); p.Class() {
		case bidi.R, bidi.AL:
			return bidi.R
		case bidi.L:
			return bidi.L
		case bidi.EN, bidi.AN:
			return bidi.EN
		}
	}
	return bidi.ON
}

// logical returns some glyphs, which are from left to right, as one in the order of reading.
func logical(glyphs []Glyph, mostlyBackwards bool) Glyph {
	whole := glyphs[0]
	var units []Glyph
	for i, g := range glyphs {
		if whole.Box = whole.union(g.Box); i > 0 && (g.Scanned || g.X0-glyphs[i-1].X1 > 0.15*g.Size) {
			units = append(units, Glyph{Text: " "})
		}
		units = append(units, g)
	}
	// joins reports whether the neutral units between two others go with them, against the line's direction.
	against, joins := bidi.R, func(_, _ int) bool { return true }
	if mostlyBackwards {
		slices.Reverse(units)
		against, joins = bidi.L, func(a, b int) bool {
			return b == a+1 || directionOf(units[b]) == bidi.L || b == a+2 && units[a+1].Text != " " || directionOf(units[a]) == bidi.L && units[a+1].Text != " "
		}
	}
	reverseRuns(units, joins, func(c bidi.Class) bool { return c == against || c == bidi.EN && mostlyBackwards })
	var text strings.Builder
	for _, u := range units {
		text.WriteString(u.Text)
	}
	whole.Text, whole.Space, whole.Typed = balanced(plainLetters(text.String())), true, false
	return whole
}

// reverseRuns turns round each run of units that starts and ends with one of some direction.
func reverseRuns(units []Glyph, joins func(a, b int) bool, of func(bidi.Class) bool) {
	for start := 0; start < len(units); start++ {
		if !of(directionOf(units[start])) {
			continue
		}
		last := start
		for next := last + 1; next < len(units); next++ {
			if class := directionOf(units[next]); of(class) && joins(last, next) {
				last = next
			} else if class != bidi.ON {
				break
			}
		}
		slices.Reverse(units[start : last+1])
		start = last
	}
}

// plainLetters puts letters in place of their presentation forms.
func plainLetters(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r >= 0xfb1d && r <= 0xfefc {
			out.WriteString(norm.NFKC.String(string(r)))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// balanced turns brackets round if they face away from their words: files differ in whether they
// name a bracket by its shape or its meaning.
func balanced(s string) string {
	padded := " " + s + " "
	for _, pair := range []string{"()", "[]"} {
		open, shut := pair[:1], pair[1:]
		if strings.Count(padded, " "+shut)+strings.Count(padded, open+" ") > strings.Count(padded, " "+open)+strings.Count(padded, shut+" ") {
			s = strings.NewReplacer(open, shut, shut, open).Replace(s)
		}
	}
	return s
}
