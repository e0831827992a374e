package ocr

import (
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// noise is the confidence below which a line is grain or drawing, not text.
const noise = 30

// misreadBullets are what Tesseract makes of a bullet, which most of its languages lack.
var misreadBullets = []string{"¢", "e", "°", "®", "*"}

type word struct {
	layout.Box // in pixels
	text       string
	confidence float64
}

type line []word

// parse reads Tesseract's TSV, which has no quoting.
func parse(tsv string) (lines []line) {
	var last [3]string
	for row := range strings.Lines(tsv) {
		f := strings.SplitN(row, "\t", 12)
		if len(f) < 12 || f[0] != "5" || strings.TrimSpace(f[11]) == "" {
			continue
		}
		var v [5]float64 // left, top, width, height, confidence
		for i := range v {
			if n, err := strconv.ParseFloat(f[6+i], 64); err == nil && n > 0 && n < 1e6 {
				v[i] = n
			}
		}
		if id := [3]string(f[2:5]); id != last || len(lines) == 0 {
			lines, last = append(lines, nil), id
		}
		w := word{layout.Between(v[0], v[1], v[0]+v[2], v[1]+v[3]), strings.TrimSpace(f[11]), v[4]}
		lines[len(lines)-1] = append(lines[len(lines)-1], w)
	}
	return lines
}

// confidence is the mean over all characters.
func confidence(lines ...line) float64 {
	sum, n := 0.0, 0
	for _, w := range slices.Concat(lines...) {
		sum, n = sum+w.confidence*float64(len(w.text)), n+len(w.text)
	}
	return sum / float64(max(n, 1))
}

// glyphsOf places words and rules as if the page had been scanned upright and straight.
func glyphsOf(lines []line, rules []image.Rectangle, scale float64) (glyphs []layout.Glyph, straight []layout.Box) {
	lines = slices.DeleteFunc(lines, func(l line) bool { return confidence(l) < noise })
	sin, cos := math.Sincos(-direction(lines))
	upright := math.Abs(cos) > math.Abs(sin)
	place := func(b layout.Box) (x, y, width, height float64) {
		x, y = (b.X0+b.X1)/2*scale, (b.Y0+b.Y1)/2*scale
		if width, height = b.Width()*scale, b.Height()*scale; !upright {
			width, height = height, width
		}
		return x*cos - y*sin, x*sin + y*cos, width, height
	}
	for _, r := range rules {
		x, y, width, height := place(layout.Between(float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y)))
		if width > height {
			height = 0
		} else {
			width = 0
		}
		straight = append(straight, layout.Between(x-width/2, y-height/2, x+width/2, y+height/2))
	}
	for _, l := range lines {
		start := len(glyphs)
		var sizes, bases []float64
		if len(l) > 2 && slices.Contains(misreadBullets, l[0].text) && unicode.IsUpper([]rune(l[1].text)[0]) {
			l[0].text = "•"
		}
		for _, w := range l {
			x, y, width, height := place(w.Box)
			above, below := reach(w.text)
			size := height / (above + below)
			if strings.ContainsFunc(w.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
				sizes, bases = append(sizes, size), append(bases, y+height/2-below*size)
			} else if w.text == "|" { // a rule
				continue
			}
			glyphs = append(glyphs, layout.Glyph{Text: w.text, Box: layout.Between(x-width/2, y-height/2, x+width/2, y+height/2), X: x, Space: true})
		}
		if len(sizes) == 0 {
			glyphs = glyphs[:start]
		}
		for i := start; i < len(glyphs); i++ {
			glyphs[i].Y, glyphs[i].Style = median(bases), layout.Style{Size: median(sizes), Scanned: true}
		}
	}
	return glyphs, straight
}

// reach returns how far a word's ink goes above and below its baseline, in ems.
func reach(text string) (above, below float64) {
	above = 0.48
	for _, r := range text {
		switch {
		case r >= 0x2e80:
			return 0.8, 0.1
		case !strings.ContainsRune("acegmnopqrsuvwxyz.,:;-", r):
			above = 0.7
		}
	}
	if strings.ContainsAny(text, "gjpqy()[]") {
		below = 0.21
	}
	return above, below
}

// direction returns the angle at which lines run on the page.
func direction(lines []line) float64 {
	var angles []float64
	var sumX, sumY float64
	for _, l := range lines {
		a, b := l[0], l[len(l)-1]
		dx, dy := b.X0+b.X1-a.X0-a.X1, b.Y0+b.Y1-a.Y0-a.Y1
		if strings.ContainsFunc(a.text, func(r rune) bool { return unicode.In(r, unicode.Hebrew, unicode.Arabic) }) {
			dx, dy = -dx, -dy
		}
		if sumX, sumY = sumX+dx, sumY+dy; len(l) > 2 {
			angles = append(angles, math.Atan2(dy, dx))
		}
	}
	turn := math.Round(math.Atan2(sumY, sumX)/(math.Pi/2)) * math.Pi / 2
	if len(angles) < 3 {
		return turn
	}
	for i, a := range angles {
		angles[i] = math.Remainder(a-turn, 2*math.Pi)
	}
	return turn + median(angles)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
