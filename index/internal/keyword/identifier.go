package keyword

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// compound matches words joined by punctuation, as in err-0417, 12(b)(6), c++ and etc/pump.conf.
	compound = regexp.MustCompile(`[a-z0-9]+(?:[-_./:@\\]{1,2}[a-z0-9]+|\([a-z0-9]{1,4}\))*(?:\+\+|#)?`)
	// ordinary matches those that are only prose: a word, a number, long-term, u.s, and/or, file(s).
	ordinary = regexp.MustCompile(`^(?:[a-z]+(?:[-/][a-z]+)*(?:\(s\))?|[a-z]+\d{1,2}|\d+[a-z]*|[a-z](?:\.[a-z])+)$`)
	// quantity matches those that may as well be an amount: 2.5, 10-20, 5-year.
	quantity = regexp.MustCompile(`^\d+(?:[-./:]\d+)?(?:-?[a-z]+)*$`)
	version  = regexp.MustCompile(`^v\d+\.`)
	dashes   = strings.NewReplacer("\u2010", "-", "\u2013", "-", "\u2212", "-")
)

// identifiers returns the codes, versions, clause numbers and paths in folded text.
func identifiers(folded string) []string {
	var ids []string
	for field := range strings.FieldsSeq(dashes.Replace(folded)) {
		if !strings.ContainsAny(strings.TrimRight(field, ".:"), `-_./:@\(+#0123456789`) {
			continue
		}
		for _, id := range compound.FindAllString(field, -1) {
			if !ordinary.MatchString(id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// forms returns id and the parts of it that someone may ask for: the steps and
// tails of a path, the clauses above a clause, and a version without its "v".
func forms(id string) []string {
	out := []string{id}
	if len(id) > 2*maxTerm {
		return out
	}
	add := func(form string) {
		if form != "" && !ordinary.MatchString(form) && !slices.Contains(out, form) {
			out = append(out, form)
		}
	}
	if version.MatchString(id) {
		add(id[1:])
	}
	step := 0
	for i, c := range id {
		switch c {
		case '/', '\\', ':', '@':
			add(id[step:i])
			step = i + 1
			add(id[step:])
		case '(':
			add(id[step:i])
		}
	}
	return out
}

// identifierTerm sets an identifier apart from the stems of words.
func identifierTerm(id string) string { return clip("=" + id) }
