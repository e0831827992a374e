// Package compute is the program's own arithmetic. A small model reads values well, and
// compares or adds them badly.
package compute

import (
	"cmp"
	"slices"

	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/internal/figure"
)

// Winner returns the place of the value that is wanted. There is none if the values tie, or are
// of different kinds or units.
func Winner(wanted plan.Wanted, values []string) (place int, found bool) {
	order := compareAmounts
	if wanted == plan.Earlier || wanted == plan.Later {
		order = compareTimes
	}
	sign := 1
	if wanted == plan.Earlier || wanted == plan.Smaller {
		sign = -1
	}
	for i, own := range values {
		others := slices.Delete(slices.Clone(values), i, i+1)
		if !slices.ContainsFunc(others, func(other string) bool { return sign*order(own, other) <= 0 }) {
			return i, true
		}
	}
	return 0, false
}

// compareTimes orders two dates as far as both are given, or returns 0.
func compareTimes(x, y string) int {
	a, okA := figure.DateIn(x)
	b, okB := figure.DateIn(y)
	if !okA || !okB {
		return 0
	}
	for _, pair := range [][2]int{{a.Year, b.Year}, {a.Month, b.Month}, {a.Day, b.Day}} {
		if pair[0] == 0 || pair[1] == 0 {
			break
		} else if pair[0] != pair[1] {
			return cmp.Compare(pair[0], pair[1])
		}
	}
	return 0
}

func compareAmounts(x, y string) int {
	a, unitA, okA := amount(x)
	b, unitB, okB := amount(y)
	if !okA || !okB || unitA != unitB && unitA != "" && unitB != "" {
		return 0
	}
	return cmp.Compare(a, b)
}

// multiples gives some units as a number of another.
var multiples = map[string]struct {
	factor float64
	of     string
}{
	"kb": {1e-6, "gb"}, "mb": {1e-3, "gb"}, "tb": {1e3, "gb"}, "mm": {1e-3, "m"}, "cm": {1e-2, "m"}, "km": {1e3, "m"},
	"mg": {1e-6, "kg"}, "g": {1e-3, "kg"}, "ml": {1e-3, "l"}, "kw": {1e3, "w"}, "mw": {1e6, "w"},
	"sec": {1.0 / 86400, "day"}, "min": {1.0 / 1440, "day"}, "h": {1.0 / 24, "day"}, "week": {7, "day"}, "month": {365.25 / 12, "day"}, "year": {365.25, "day"},
}

// amount reads one number, or the time from one year to another.
func amount(s string) (value float64, unit string, ok bool) {
	var values, years []float64
	for _, f := range figure.In(s) {
		v, isNumber := f.Number()
		if !isNumber || f.Written == "" || slices.Contains(values, v) {
			continue
		}
		if values, unit = append(values, v), cmp.Or(unit, f.Unit); len(f.Written) == 4 && f.Unit == "" && v >= 1000 {
			years = append(years, v)
		}
	}
	if len(years) == 2 {
		values, unit = []float64{years[1] - years[0]}, "year"
	}
	if len(values) != 1 {
		return 0, "", false
	}
	if m, known := multiples[unit]; known {
		return values[0] * m.factor, m.of, true
	}
	return values[0], unit, true
}
