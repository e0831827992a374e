package figure

import (
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// InCell returns the figures of a table's cell, with the unit that its headers give, and also at
// its scale: 11.5 under "Population (millions)" is 11.5 and 11,500,000.
func InCell(headers, cell string, scale float64) (figures []Figure) {
	unit := bracketedUnit(strings.NewReplacer("[", "(", "]", ")").Replace(text.Fold(headers)))
	for _, f := range In(cell) {
		v, isNumber := f.Number()
		if isNumber && f.Unit == "" {
			f.Unit = unit
		}
		if figures = append(figures, f); !isNumber {
			continue
		}
		values := []float64{v}
		if written, _ := amountOf(cell); v > 0 && written.factor < 0 { // (95) is a loss of 95, and -95
			values = append(values, -v)
		}
		for _, v := range values {
			if f.Value = format(v); v != values[0] {
				figures = append(figures, f)
			}
			if f.Value = format(v * scale); scale > 1 && f.Unit != "%" {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

// bracketedUnit returns the first unit that stands in brackets, or "".
func bracketedUnit(headers string) string {
	for _, rest := range strings.Split(headers, "(")[1:] {
		inside, _, _ := strings.Cut(rest, ")")
		if unit := units()[strings.TrimSpace(inside)]; unit != "" {
			return unit
		}
		for _, sign := range []string{"$", "€", "£", "%"} {
			if strings.Contains(inside, sign) {
				return sign
			}
		}
	}
	return ""
}
