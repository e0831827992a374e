package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/match"
)

// Items returns a claim for each item of a list that has been decided. It rests on the
// sentence of the list's evidence that holds its words, or on none.
func Items(list verify.Decision) (claims []verify.Claim) {
	for _, item := range itemsOf(list.Answer) {
		c := verify.Claim{Basis: verify.Computed, Question: list.Question, Answer: item, Text: item, From: []verify.Decision{list}}
		if s, found := holding(item, list.Rests); found {
			c.Rests = []evidence.Sentence{s}
		}
		claims = append(claims, c)
	}
	return claims
}

func itemsOf(list string) (items []string) {
	for _, item := range strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune(";；、", c) }) {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// holding returns the sentence that has the most of an item's words, if it has nearly all.
func holding(item string, sentences []evidence.Sentence) (_ evidence.Sentence, found bool) {
	if len(sentences) == 0 {
		return evidence.Sentence{}, false
	}
	share := func(s evidence.Sentence) float64 { return match.Subject(item).Share(match.TermsOf(s.Spelt())) }
	best := slices.MaxFunc(sentences, func(a, b evidence.Sentence) int { return cmp.Compare(share(a), share(b)) })
	return best, share(best) >= 0.7
}
