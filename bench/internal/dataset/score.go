package dataset

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/internal/text"
)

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
