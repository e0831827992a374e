// Package figure finds the numbers and identifiers of a text, so that they can be compared
// however they were written: "thirty (30)" is 30, and 38万 is 380,000.
package figure

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// A Figure is an identifier, or a number with its unit.
type Figure struct {
	Written string
	Value   string // the same however it was written
	Unit    string
	// Loose marks what may be no number at all, as in "one of" or 一起. It can
	// back a claim, but need not be backed.
	Loose bool
}

// Number returns the value, unless the figure is an identifier.
func (f Figure) Number() (float64, bool) {
	v, err := strconv.ParseFloat(f.Value, 64)
	return v, err == nil
}

// Among reports whether others hold a figure. A number without a unit agrees with any unit.
func (f Figure) Among(others []Figure) bool {
	otherUnit := slices.ContainsFunc(others, func(o Figure) bool { return o.Value == f.Value && o.Unit != "" && o.Unit != f.Unit })
	return slices.ContainsFunc(others, func(o Figure) bool {
		return o.Value == f.Value && (o.Unit == f.Unit || f.Unit == "" || o.Unit == "" && !otherUnit)
	})
}

var (
	// An identifier starts with letters and holds a digit (ERR-0417, M8, v2.10.3), or
	// is a number in three parts (2.6.1) or with subsections (12(b)(6)).
	identifier = regexp.MustCompile(`\b[a-z]+[-_]?\d[a-z\d]*(?:[-_.]\d[a-z\d]*)*|\b\d+(?:\.\d+){2,}|\b\d+(?:\([a-z\d]{1,4}\))+`)
	// What only looks like an identifier: money, a period, or thousands with points.
	notIdentifier = regexp.MustCompile(`^(?:(?:usd|eur|gbp|cny|rmb|mid|pre|post|top|fy)-?\d|\d{1,3}(?:\.\d{3})+$)`)
	dottedDate    = regexp.MustCompile(`^(?:\d{4}\.\d\d?\.\d\d?|\d\d?\.\d\d?\.\d{4})$`)

	dashes = strings.NewReplacer("‐", "-", "–", "-", "−", "-")
)

// In returns the figures of a text, its identifiers first.
func In(s string) (figures []Figure) {
	s = identifier.ReplaceAllStringFunc(dashes.Replace(text.Fold(s)), func(id string) string {
		if notIdentifier.MatchString(id) {
			return id
		}
		figures = append(figures, Figure{Written: id, Value: strings.NewReplacer("-", "", "_", "").Replace(withoutV(id))})
		// "P-40" also backs "P 40" and "the 40".
		parts := quantitiesOf(strings.TrimLeft(id, "abcdefghijklmnopqrstuvwxyz-_"))
		if dottedDate.MatchString(id) {
			parts = append(parts, quantitiesOf(strings.ReplaceAll(id, ".", "; "))...)
		}
		for _, part := range parts {
			figures = append(figures, Figure{Value: part.Value, Loose: true})
		}
		return ";"
	})
	return append(figures, quantitiesOf(s)...)
}

// Firm returns the figures of a text that are not Loose.
func Firm(s string) []Figure {
	return slices.DeleteFunc(In(s), func(f Figure) bool { return f.Loose })
}

// withoutV drops the v of a version, which writers add and leave out freely.
func withoutV(id string) string {
	if rest, ok := strings.CutPrefix(id, "v"); ok && rest[0] <= '9' && strings.Contains(rest, ".") {
		return rest
	}
	return id
}
