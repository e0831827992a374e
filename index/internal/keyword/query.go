package keyword

import (
	"slices"

	"github.com/gloss/gloss/internal/text"
)

// rareIdentifier is the most passages that may hold an identifier for it to
// put them first whatever else the query says.
const rareIdentifier = 10

type queryTerm struct {
	text    string
	repeats int
	exact   func(holders int) bool // whether the term puts its holders first; nil for a word
}

// queryTerms reads s as plain words: there is no syntax to get wrong.
func queryTerms(s string) []queryTerm {
	folded := text.Fold(s)
	words := wordTerms(folded, false)
	ids := identifiers(folded)
	inIdentifiers := 0
	for _, id := range ids {
		inIdentifiers += len(wordTerms(id, false))
	}
	bare := inIdentifiers == len(words)
	if len(words) == 0 {
		words = wordTerms(folded, true)
	}

	var terms []queryTerm
	add := func(term string, exact func(int) bool) {
		if i := slices.IndexFunc(terms, func(t queryTerm) bool { return t.text == term }); i >= 0 {
			terms[i].repeats++
		} else {
			terms = append(terms, queryTerm{term, 1, exact})
		}
	}
	for _, word := range words {
		add(word, nil)
	}
	for _, id := range ids {
		add(identifierTerm(id), func(holders int) bool {
			return bare || holders <= rareIdentifier && !quantity.MatchString(id)
		})
	}
	return terms
}
