// Package match compares short answers, as the papers do.
package match

import (
	"slices"
	"strings"
	"unicode"
)

// tokens normalises an answer as SQuAD's and HotpotQA's scripts do. Chinese is
// split into characters, and loses its own punctuation too.
func tokens(answer string) (out []string) {
	chinese := strings.ContainsFunc(answer, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	var b strings.Builder
	for _, r := range strings.ToLower(answer) {
		switch {
		case strings.ContainsRune("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", r), chinese && unicode.IsPunct(r):
		case unicode.Is(unicode.Han, r):
			b.WriteString(" " + string(r) + " ")
		default:
			b.WriteRune(r)
		}
	}
	return slices.DeleteFunc(strings.Fields(b.String()), func(w string) bool { return w == "a" || w == "an" || w == "the" })
}

// Normal returns an answer in the form in which answers are compared.
func Normal(answer string) string { return strings.Join(tokens(answer), " ") }

// Score returns the best exact match and token F1 of a guess over the answers.
func Score(guess string, answers []string) (em, f1 float64) {
	got := tokens(guess)
	for _, answer := range answers {
		want := tokens(answer)
		if slices.Equal(got, want) && guess != "" {
			return 1, 1
		}
		if closed(got) || closed(want) {
			continue
		}
		shared, left := 0, slices.Clone(want)
		for _, token := range got {
			if i := slices.Index(left, token); i >= 0 {
				shared, left = shared+1, slices.Delete(left, i, i+1)
			}
		}
		f1 = max(f1, 2*float64(shared)/float64(max(len(got)+len(want), 1)))
	}
	return 0, f1
}

// closed reports whether an answer is one that earns no part marks.
func closed(tokens []string) bool {
	return len(tokens) == 1 && slices.Contains([]string{"yes", "no", "noanswer"}, tokens[0])
}
