package report

import (
	"fmt"
	"io"
	"math"
	"slices"
)

// The frame of a plot, in pixels. The legend stands to its right.
const left, right, top, bottom = 56.0, 520.0, 36.0, 356.0

// Plot has Y from 0 to 1, and X too unless it is Log.
type Plot struct {
	Title, X, Y string
	Log         bool
	Series      []Series
}

// Series is a line, or with one point a numbered dot.
type Series struct {
	Name   string
	Points []Point
}

// Point may have a Margin above and below it.
type Point struct{ X, Y, Margin float64 }

// Write writes the plot as SVG.
func (p Plot) Write(w io.Writer) error { return templates.ExecuteTemplate(w, "plot.svg", p.Drawing()) }

// Drawing is a plot in pixels.
type Drawing struct {
	Title, X, Y    string
	Height         int
	XTicks, YTicks []tick
	Marks          []mark
}

type tick struct {
	At    float64
	Label string
}

type mark struct {
	N, Legend          int
	Name, Colour, Line string
	X, Y, Low, High    float64 // of the last point
	NumberY            float64
}

var colours = []string{"#0072b2", "#d55e00", "#008060", "#b0508a", "#a87400", "#5b5bd6", "#555555"}

// Drawing lays the plot out.
func (p Plot) Drawing() Drawing {
	d := Drawing{Title: p.Title, X: p.X, Y: p.Y, Height: max(404, 50+22*len(p.Series))}
	scale, ticks := p.axis()
	x := func(v float64) float64 { return math.Round(left + scale(v)*(right-left)) }
	y := func(v float64) float64 { return math.Round(bottom - min(max(v, 0), 1)*(bottom-top)) }
	for _, v := range ticks {
		d.XTicks = append(d.XTicks, tick{x(v), fmt.Sprintf("%.4g", v)})
	}
	for _, v := range fifths {
		d.YTicks = append(d.YTicks, tick{y(v), fmt.Sprint(v)})
	}
	for i, s := range p.Series {
		m := mark{N: i + 1, Legend: int(top) + 10 + 22*i, Name: s.Name, Colour: colours[i%len(colours)]}
		for _, at := range s.Points {
			m.X, m.Y, m.Low, m.High = x(at.X), y(at.Y), y(at.Y-at.Margin), y(at.Y+at.Margin)
			m.Line += fmt.Sprintf("%g,%g ", m.X, m.Y)
		}
		d.Marks = append(d.Marks, m)
	}
	for i, m := range d.Marks {
		d.Marks[i].NumberY = m.placeNumber(d.Marks)
	}
	return d
}

// placeNumber returns the nearest place over or under the mark's interval that is clear of
// dots and numbers, or the one just over it if the frame has none.
func (m mark) placeNumber(all []mark) float64 {
	const size = 13.0
	for gap := size; gap < bottom-top; gap += size {
		for _, y := range []float64{m.High - gap, m.Low + gap} {
			covers := func(o mark) bool {
				return math.Abs(o.X-m.X) < size && min(math.Abs(o.Y-y), math.Abs(o.NumberY-y)) < size
			}
			if top <= y && y <= bottom && !slices.ContainsFunc(all, covers) {
				return y
			}
		}
	}
	return m.High - size
}

var fifths = []float64{0, 0.2, 0.4, 0.6, 0.8, 1}

// axis returns the function that puts X between 0 and 1, and the values to label.
func (p Plot) axis() (scale func(float64) float64, ticks []float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range p.Series {
		for _, at := range s.Points {
			low, high = min(low, at.X/1.6), max(high, at.X*1.6)
		}
	}
	if !p.Log || low > high {
		return func(v float64) float64 { return v }, fifths
	}
	for decade := math.Pow(10, math.Floor(math.Log10(low))); decade < high; decade *= 10 {
		for _, v := range []float64{decade, 2 * decade, 5 * decade} {
			if low <= v && v <= high {
				ticks = append(ticks, v)
			}
		}
	}
	return func(v float64) float64 { return math.Log(v/low) / math.Log(high/low) }, ticks
}
