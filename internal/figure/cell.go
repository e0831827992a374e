package figure

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// Each scale's spellings in a table's header. Of two that overlap, the longer comes first.
var scales = []struct {
	factor    float64
	spellings []string
}{
	{1e9, []string{"billion", " bn ", "十亿"}},
	{1e8, []string{"亿"}},
	{1e6, []string{"million", " mn ", " $ m ", " £ m ", " € m ", "百万"}},
	{1e4, []string{"万"}},
	{1e3, []string{"thousand", " 000 ", "'000", "’000", " 000s ", "千元", "千人"}},
}

var apart = strings.NewReplacer("(", " ( ", ")", " ) ", "[", " ( ", "]", " ) ", "$", " $ ", "£", " £ ", "€", " € ")

// InCell returns the figures of a table's cell, with the unit and the scale that its headers
// give: 11.5 under "Population (millions)" is 11.5 and also 11,500,000.
func InCell(headers, cell string) (figures []Figure) {
	headers = " " + strings.Join(strings.Fields(apart.Replace(text.Fold(headers))), " ") + " "
	factor, unit := 1.0, bracketedUnit(headers)
	for _, s := range scales {
		if slices.ContainsFunc(s.spellings, func(spelling string) bool { return strings.Contains(headers, spelling) }) {
			factor = s.factor
			break
		}
	}
	for _, f := range In(cell) {
		v, isNumber := f.Number()
		if isNumber && f.Unit == "" {
			f.Unit = unit
		}
		if figures = append(figures, f); isNumber && factor > 1 && f.Unit != "%" {
			f.Value = format(v * factor)
			figures = append(figures, f)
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
