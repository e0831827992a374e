package report

import (
	"math"
	"slices"
	"testing"
)

func TestNumbersOfEqualRunsStayApartAndInTheFrame(t *testing.T) {
	for _, y := range []float64{0, 0.6, 0.9, 1} {
		same := Series{Points: []Point{{X: 5, Y: y, Margin: 0.1}}}
		marks := Plot{Log: true, Series: slices.Repeat([]Series{same}, 3)}.Drawing().Marks
		for i, m := range marks {
			if m.NumberY < top || m.NumberY > bottom || m.Y != marks[0].Y {
				t.Errorf("at %v, mark %d is misplaced: %+v", y, m.N, m)
			}
			if i > 0 && math.Abs(m.NumberY-marks[i-1].NumberY) < 11 {
				t.Errorf("at %v, number %d covers the one before it", y, m.N)
			}
		}
	}
}

func TestNumberIsNotHiddenByALaterDot(t *testing.T) {
	first := Series{Points: []Point{{X: 5, Y: 0.4, Margin: 0.1}}}
	above := Series{Points: []Point{{X: 5, Y: 0.54, Margin: 0.1}}}
	marks := Plot{Log: true, Series: []Series{first, above}}.Drawing().Marks
	if math.Abs(marks[0].NumberY-marks[1].Y) < 11 {
		t.Errorf("the first number is under the second dot: %+v", marks)
	}
}
