package dataset

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/internal/text"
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

// Covered returns the share of the facts that a text has in one of their wordings. A
// wording may end inside a word, but not inside a number.
func Covered(s string, facts []string) float64 {
	words := func(s string) string { return " " + strings.Join(text.Words(s), " ") }
	s, n := words(s)+" ", 0
	for _, fact := range facts {
		if slices.ContainsFunc(strings.Split(fact, "|"), func(wording string) bool {
			if wording = words(wording); unicode.IsDigit(rune(wording[len(wording)-1])) {
				wording += " "
			}
			return strings.Contains(s, wording)
		}) {
			n++
		}
	}
	return float64(n) / float64(len(facts))
}

// Recall returns the share of the relevant documents that are among the first k
// of a ranking without repeats.
func Recall(ranking []string, relevant map[string]int, k int) float64 {
	found := 0
	for _, id := range ranking[:min(k, len(ranking))] {
		if relevant[id] > 0 {
			found++
		}
	}
	return float64(found) / float64(len(relevant))
}

// NDCG returns the normalised discounted gain of the first k, as trec_eval does.
func NDCG(ranking []string, relevant map[string]int, k int) float64 {
	gain := func(grades []int) (sum float64) {
		for i, grade := range grades[:min(k, len(grades))] {
			sum += float64(grade) / math.Log2(float64(i+2))
		}
		return sum
	}
	var got []int
	for _, id := range ranking {
		got = append(got, relevant[id])
	}
	ideal := slices.Sorted(maps.Values(relevant))
	slices.Reverse(ideal)
	return gain(got) / gain(ideal)
}
