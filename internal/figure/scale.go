package figure

import (
	"regexp"
	"strings"
)

// scaleWords matches a scale that is given for other figures, and not one figure's own, as "$5 million" is.
var scaleWords = regexp.MustCompile(`(?i)\bin (?:[$€£] ?|[a-z]{3} )?(thousand|million|billion|mio|tsd)s?\b|^(thousand|million|billion)s\b|[(\[][^()\d]*?(thousand|million|billion|\bmn\b|\bbn\b|[$€£] ?m\b|\bmio\b|\btsd\b)|` +
	`(?:['’$€£(] ?)(000)s?\b|(?:单位|單位|[（(])[^\d（()）]{0,12}?(十亿|百万|千万|百萬|亿|億|万|萬|千)|(?:^|[^\d一二三四五六七八九十两百千.])(百万|亿|万|千)(?:元|人|吨|股)$`)

var factors = map[string]float64{
	"thousand": 1e3, "tsd": 1e3, "000": 1e3, "千": 1e3, "万": 1e4, "萬": 1e4, "million": 1e6, "mio": 1e6, "mn": 1e6, "m": 1e6, "百万": 1e6, "百萬": 1e6,
	"千万": 1e7, "亿": 1e8, "億": 1e8, "billion": 1e9, "bn": 1e9, "十亿": 1e9,
}

// ScaleIn returns the scale that a table's title or header gives to its figures, or 0. note is
// the words that say so, with the rest of their bracket or phrase.
func ScaleIn(s string) (factor float64, note string) {
	m := scaleWords.FindStringSubmatchIndex(s)
	for i := 2; i < len(m); i += 2 {
		if m[i] < 0 {
			continue
		}
		start, end := m[0], len(s)
		if open := strings.LastIndexAny(s[:m[i]], "()[]（）"); open >= 0 && !strings.HasPrefix(s[open:], ")") && !strings.HasPrefix(s[open:], "）") {
			start = open
		}
		if shut := strings.IndexAny(s[m[1]:], ")]）.;"); shut >= 0 {
			end = m[1] + shut
		}
		return factors[strings.ToLower(strings.TrimLeft(s[m[i]:m[i+1]], "$€£ "))], "(" + strings.Trim(s[start:end], "([（ :") + ")"
	}
	return 0, ""
}
