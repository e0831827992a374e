package verify

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// A direction is what a question of the form "which is more, A or B" wants the most of.
type direction struct {
	words *regexp.Regexp // in lower case, since a capital belongs to a name
	// sign is 1 for the greater value; dates is the same for two dates, or 0 if they make no sense.
	sign, dates int
}

var directions = []direction{
	{regexp.MustCompile(`\b(?:older|oldest)\b|[更较最](?:年长|老)`), 1, -1},
	{regexp.MustCompile(`\b(?:younger|youngest|newer|newest)\b|[更较最](?:年轻|新)`), -1, 1},
	{regexp.MustCompile(`\b(?:later|latest|recent|recently)\b|[更较最]晚`), 0, 1},
	{regexp.MustCompile(`\b(?:earlier|earliest|sooner)\b|[更较最]早`), 0, -1},
	{regexp.MustCompile(`\b(?:fewer|fewest|less|least|smaller|shorter|lower|cheaper|lighter)\b|[更较最](?:少|小|短|低|便宜|轻)`), -1, 0},
	{regexp.MustCompile(`\b(?:more|most|larger|bigger|greater|longer|higher|taller|heavier|dearer)\b|[更较最][多大长高贵重]`), 1, 0},
	{regexp.MustCompile(`\bfirst\b|[谁个]先`), 0, -1},
	{regexp.MustCompile(`\blast\b`), 0, 1},
}

var (
	either  = regexp.MustCompile(` or |还是|哪|谁`)
	whether = regexp.MustCompile(`^(?i:is|was|were|did) (.+) (before|after|(?:earlier|later|older|younger) than) (.+)`)
	choice  = regexp.MustCompile(`^[^,]+, (.+?),? or .`)
	year    = regexp.MustCompile(`\b\d{3,4}\b`)
)

// Weighs reports whether a question asks which of two things has more or less of
// something, or whether one is earlier than the other.
func Weighs(question string) bool { return directionOf(question) != nil }

func directionOf(question string) *direction {
	if m := whether.FindStringSubmatch(question); m != nil && !either.MatchString(question) {
		question = strings.NewReplacer("before", "earlier", "after", "later").Replace(m[2])
	} else if !either.MatchString(question) {
		return nil
	}
	if i := slices.IndexFunc(directions, func(d direction) bool { return d.words.MatchString(question) }); i >= 0 {
		return &directions[i]
	}
	return nil
}

// FirstSide returns A of a question that ends ", A or B?", and otherwise "".
func FirstSide(question string) string {
	if m := choice.FindStringSubmatch(question); m != nil {
		return m[1]
	}
	return ""
}

// Whether returns "yes" or "no" for a question that asks whether one side is earlier than
// the other, given the side that Compare chose. For any other question it returns "".
func Whether(question, winner string) string {
	m := whether.FindStringSubmatch(question)
	if m == nil || either.MatchString(question) {
		return ""
	} else if Overlap(winner, m[1]) > Overlap(winner, m[3]) {
		return "yes"
	}
	return "no"
}

// Compare returns the side that a question asks for, given their values as "A = 1931; B =
// 1874". A small model reads values well and compares them badly. It returns "" if the
// sides are not the question's, or their values tie or are of different kinds.
func Compare(question, values string) (winner string) {
	left, right, _ := strings.Cut(values, ";")
	a, x, _ := strings.Cut(left, "=")
	b, y, _ := strings.Cut(right, "=")
	d := directionOf(question)
	if d == nil || min(Overlap(a, question), Overlap(b, question)) < 0.75 {
		return ""
	}
	order := d.dates * compareDates(x, y)
	if order == 0 && (d.dates == 0 || !year.MatchString(x+" "+y)) {
		order = d.sign * compareAmounts(x, y)
	}
	return strings.TrimSpace(map[int]string{1: a, -1: b}[order])
}

func compareDates(x, y string) int {
	a, b := year.FindAllString(x, 2), year.FindAllString(y, 2)
	if len(a) != 1 || len(b) != 1 {
		return 0
	}
	if a[0] != b[0] {
		return cmp.Compare(parseDigits(a[0]), parseDigits(b[0]))
	}
	s, errS := text.ParseDate(x)
	t, errT := text.ParseDate(y)
	if errS != nil || errT != nil || strings.TrimSpace(x) == a[0] || strings.TrimSpace(y) == b[0] {
		return 0
	}
	return s.Compare(t)
}

func compareAmounts(x, y string) int {
	a, unitA, okA := amount(x)
	b, unitB, okB := amount(y)
	if !okA || !okB || unitA != unitB {
		return 0
	}
	return cmp.Compare(a, b)
}

// amount reads one number, or the years from one date to another.
func amount(s string) (value float64, unit string, ok bool) {
	if years := year.FindAllString(s, 3); len(years) == 2 && len(years[1]) == 4 {
		return parseDigits(years[1]) - parseDigits(years[0]), "span", true
	}
	found := quantitiesOf(text.Fold(s))
	if len(found) != 1 {
		return 0, "", false
	}
	value, _ = strconv.ParseFloat(found[0].value, 64)
	return value, found[0].unit, true
}
