package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Strike empties the glyphs that a line is drawn through, and returns the rules that are left.
// An empty glyph keeps its place, so that its line stays one. A line that runs on well past the
// glyphs that it crosses is part of a drawing.
func Strike(glyphs []Glyph, rules []Box) []Box {
	level := make([]int, 0, len(glyphs))
	for i, g := range glyphs {
		if g.Turn == 0 {
			level = append(level, i)
		}
	}
	slices.SortFunc(level, func(a, b int) int { return cmp.Compare(glyphs[a].Y, glyphs[b].Y) })
	return slices.DeleteFunc(rules, func(r Box) bool {
		const tallest = 60 // points
		if r.Width() <= r.Height() {
			return false
		}
		_, y := r.centre()
		var crossed []int
		var extent Box
		from, _ := slices.BinarySearchFunc(level, y, func(i int, y float64) int { return cmp.Compare(glyphs[i].Y, y) })
		for _, i := range level[from:] {
			g := glyphs[i]
			x, _ := g.centre()
			if up := g.Y - y; up > tallest/2 {
				break
			} else if up > 0.15*g.Size && up < 0.5*g.Size && x > r.X0 && x < r.X1 {
				if crossed = append(crossed, i); len(crossed) == 1 {
					extent = g.Box
				}
				extent = extent.union(g.Box)
			}
		}
		if len(crossed) == 0 || r.Width() > extent.Width()+3*glyphs[crossed[0]].Size || extent.Width() > 2.5*float64(len(crossed))*glyphs[crossed[0]].Size {
			return false
		}
		for _, i := range crossed {
			glyphs[i].Text = ""
		}
		return true
	})
}

// The sides of a box to tick, in points.
const smallestBox, largestBox = 6, 20

// IsBoxSized reports whether a shape could be a box to tick, or the mark in one.
func IsBoxSized(b Box) bool { return max(b.Width(), b.Height()) <= largestBox+4 }

// IsSquare reports whether a shape has the size and form of a box to tick.
func IsSquare(b Box) bool {
	return min(b.Width(), b.Height()) >= smallestBox && b.Width() <= largestBox && math.Abs(b.Width()-b.Height()) < 0.2*b.Width()
}

// Tick writes ☒ or ☐ beside the word that each drawn box or ring belongs to. marks are the small
// shapes that may tick one. It returns the rules that are no sides of boxes.
func Tick(glyphs []Glyph, rules, rings, marks []Box) ([]Glyph, []Box) {
	const most = 500 // on a page; more are a drawing
	boxes := append(squares(rules), rings...)
	if len(boxes) > most {
		return glyphs, rules
	}
	for _, box := range boxes {
		inside := func(b Box) bool {
			x, y := b.centre()
			return x > box.X0+1 && x < box.X1-1 && y > box.Y0+1 && y < box.Y1-1
		}
		// Boxes that touch are a row for the letters of a word.
		if count(boxes, func(o Box) bool { return touch(o, box) }) > 1 ||
			slices.ContainsFunc(glyphs, func(g Glyph) bool { return inside(g.Box) && !strings.Contains("xX×✓✔✗✘√■●•", g.Text) }) {
			continue
		}
		at, gap := -1, math.Inf(1)
		for i, g := range glyphs {
			if away := max(g.X0-box.X1, 1.5*(box.X0-g.X1)); g.Turn == 0 && !inside(g.Box) && g.Y > box.Y0+0.3*box.Height() && g.Y < box.Y1+0.4*g.Size && away < min(gap, 3*g.Size) {
				at, gap = i, away
			}
		}
		if at < 0 {
			continue
		}
		sign := glyphs[at]
		if sign.Text = "☐"; slices.ContainsFunc(marks, inside) || slices.ContainsFunc(glyphs, func(g Glyph) bool { return inside(g.Box) }) {
			sign.Text = "☒"
		}
		if sign.Space, sign.Typed = true, true; sign.X0 >= box.X0 {
			sign.X0, sign.X1, sign.Typed = box.X0, sign.X0, false
			glyphs[at].Space, glyphs[at].Typed = true, true
		} else {
			sign.X0, sign.X1, at = sign.X1, box.X1, at+1
		}
		glyphs = slices.Insert(glyphs, at, sign)
		glyphs = slices.DeleteFunc(glyphs, func(g Glyph) bool { return g != sign && inside(g.Box) })
		rules = slices.DeleteFunc(rules, func(r Box) bool { return IsBoxSized(r) && touch(r, box) })
	}
	return glyphs, rules
}

func touch(a, b Box) bool {
	return a.X0 <= b.X1+1 && b.X0 <= a.X1+1 && a.Y0 <= b.Y1+1 && b.Y0 <= a.Y1+1
}

// squares returns those that four short rules make.
func squares(rules []Box) (found []Box) {
	short := slices.DeleteFunc(slices.Clone(rules), func(r Box) bool { return !IsBoxSized(r) || max(r.Width(), r.Height()) < smallestBox })
	if len(short) > maxRules {
		return nil
	}
	has := func(side Box) bool {
		return slices.ContainsFunc(short, func(r Box) bool {
			return max(math.Abs(r.X0-side.X0), math.Abs(r.X1-side.X1), math.Abs(r.Y0-side.Y0), math.Abs(r.Y1-side.Y1)) < 2
		})
	}
	for _, top := range short {
		for _, left := range short {
			b := Box{top.X0, left.Y0, top.X1, left.Y1}
			if top.Width() > top.Height() && math.Abs(left.X0-top.X0) < 2 && math.Abs(left.Y0-top.Y0) < 2 && IsSquare(b) &&
				has(Box{b.X0, b.Y1, b.X1, b.Y1}) && has(Box{b.X1, b.Y0, b.X1, b.Y1}) && !slices.ContainsFunc(found, func(o Box) bool { return math.Abs(o.X0-b.X0)+math.Abs(o.Y0-b.Y0) < 4 }) {
				found = append(found, b)
			}
		}
	}
	return found
}
