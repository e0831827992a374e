package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// Mismatch returns the first number, measure or identifier of a claim that its
// quotes do not hold, or "". Entailment models let 52 pass for 25.
func Mismatch(claim Claim, sources []Source, quotes []Quote) string {
	var whole strings.Builder
	for _, s := range sources {
		whole.WriteString(s.Label + "\n" + s.Text + "\n")
	}
	quoted, given := factsOf(Join(sources, quotes)), factsOf(claim.Given)
	for _, f := range factsOf(claim.Text) {
		if !f.loose && !f.in(quoted) && !(f.in(given) && f.in(factsOf(whole.String()))) {
			return f.written
		}
	}
	return ""
}

var fullName = regexp.MustCompile(`\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+`)

// InventedName returns the first name in an answer of which the sources and the question
// hold only a part, or "". Entailment models let one sister pass for another. A name that
// is wholly new is left to them, since it may be a translation.
func InventedName(claim Claim, sources []Source) string {
	known := claim.Given + " " + FunctionWords
	for _, s := range sources {
		known += " " + s.Label + " " + s.Text
	}
	for _, name := range fullName.FindAllString(claim.Text, -1) {
		if share := Overlap(name, known); 0 < share && share < 1 {
			return name
		}
	}
	return ""
}

// fact is an identifier, or a number with the unit that follows it.
type fact struct {
	written string
	value   string // the same however it was written
	unit    string
	// loose marks what may be no number at all, as in "one of" or 一起. It can
	// back a claim, but need not be backed.
	loose bool
}

// in reports whether a fact is among others. A number without a unit agrees with
// any unit, since a table gives the unit only in its header.
func (f fact) in(others []fact) bool {
	return slices.ContainsFunc(others, func(o fact) bool {
		return o.value == f.value && (o.unit == f.unit || f.unit == "" || o.unit == "" && !measuredOtherwise(f, others))
	})
}

func measuredOtherwise(f fact, others []fact) bool {
	return slices.ContainsFunc(others, func(o fact) bool { return o.value == f.value && o.unit != "" && o.unit != f.unit })
}

// An identifier starts with letters and holds a digit (ERR-0417, M8, v2.10.3), or
// is a number in three parts (2.6.1) or with subsections (12(b)(6)).
var identifier = regexp.MustCompile(`\b[a-z]+[-_]?\d[a-z\d]*(?:[-_.]\d[a-z\d]*)*|\b\d+(?:\.\d+){2,}|\b\d+(?:\([a-z\d]{1,4}\))+`)

// What only looks like an identifier: money, a period, or thousands with points.
var notIdentifier = regexp.MustCompile(`^(?:(?:usd|eur|gbp|cny|rmb|mid|pre|post|top)-?\d|\d{1,3}(?:\.\d{3})+$)`)

var dottedDate = regexp.MustCompile(`^(?:\d{4}\.\d\d?\.\d\d?|\d\d?\.\d\d?\.\d{4})$`)

func factsOf(s string) (facts []fact) {
	s = strings.NewReplacer("‐", "-", "–", "-", "−", "-").Replace(text.Fold(s))
	s = identifier.ReplaceAllStringFunc(s, func(id string) string {
		if notIdentifier.MatchString(id) {
			return id
		}
		facts = append(facts, fact{written: id, value: strings.NewReplacer("-", "", "_", "").Replace(withoutV(id))})
		// "P-40" also backs "P 40" and "the 40".
		for _, part := range quantitiesOf(strings.TrimLeft(id, "abcdefghijklmnopqrstuvwxyz-_")) {
			facts = append(facts, fact{value: part.value, loose: true})
		}
		if dottedDate.MatchString(id) {
			for _, part := range quantitiesOf(strings.ReplaceAll(id, ".", "; ")) {
				facts = append(facts, fact{value: part.value, loose: true})
			}
		}
		return ";"
	})
	return append(facts, quantitiesOf(s)...)
}

// withoutV drops the v of a version, which writers add and leave out freely.
func withoutV(id string) string {
	if rest, ok := strings.CutPrefix(id, "v"); ok && rest[0] <= '9' && strings.Contains(rest, ".") {
		return rest
	}
	return id
}
