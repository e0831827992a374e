package layout

import (
	"math"
	"slices"
)

// vertical finds Chinese and Japanese that is written downwards. Its lines follow
// one another as those of turned text do, so it is given that turn.
func vertical(glyphs []Glyph) []Glyph {
	below := make([]bool, len(glyphs)+1) // a glyph stands under the one before it
	votes := 0
	for i := 1; i < len(glyphs); i++ {
		a, b := glyphs[i-1], glyphs[i]
		dx, dy := turned(b.X-a.X, b.Y-a.Y, 4-b.Turn)
		below[i] = math.Abs(dx) < 0.65*b.Size && dy > 0.3*b.Size && dy < 1.7*b.Size
		if wide(first(a.Text)) && wide(first(b.Text)) {
			if votes--; below[i] {
				votes += 2
			}
		}
	}
	if votes < 2 {
		return glyphs
	}
	out := slices.Clone(glyphs)
	var offset float64 // from the origin of the line's first glyph to its left side
	for i, g := range glyphs {
		if !below[i] && !below[i+1] || g.Turn == Slanted {
			continue
		}
		x, y := turned(g.X, g.Y, 4-g.Turn)
		if !below[i] {
			middle, _ := g.Upright(g.Turn).centre()
			offset = middle - 0.35*g.Size - x
		}
		// Each glyph has a square, wherever in it a mark's ink may be.
		x0, y0 := turned(x+offset, y-0.88*g.Size, g.Turn)
		x1, y1 := turned(x+offset+0.7*g.Size, y+0.12*g.Size, g.Turn)
		out[i].Box, out[i].X, out[i].Y, out[i].Turn = Between(x0, y0, x1, y1), x0, y0, (g.Turn+1)%4
	}
	return out
}

// turned returns a point after some quarter turns clockwise about the origin.
func turned(x, y float64, quarters int) (_, _ float64) {
	for range quarters % 4 {
		x, y = -y, x
	}
	return x, y
}
