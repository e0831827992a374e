// Package draft turns the sentences of a draft into claims that can be checked
// alone. It parts a sentence that holds several, and puts a name for a pronoun that
// leans on the sentence before. Its rules know English and Chinese; any other
// sentence is one claim.
package draft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// A Claim has one reading, or one for each thing that its pronoun may mean, the
// likeliest first. It stands if any of them does.
type Claim []string

// A Sentence stands if all its claims do.
type Sentence struct {
	Text   string
	Claims []Claim
}

var (
	headingMark = regexp.MustCompile(`^#{1,6} +`)
	listMark    = regexp.MustCompile(`^(?:[-*+•>]|\d{1,3}[.)])\s+`)
)

// Read returns the sentences of plain text or Markdown, without headings or a table's
// header. A pronoun in the first sentence means the heading above it.
func Read(heading, body string) (sentences []Sentence) {
	referents, inTable := []string{heading}, false
	for _, span := range text.Sentences(body) {
		s := strings.Join(strings.Fields(listMark.ReplaceAllString(body[span.Start:span.End], "")), " ")
		row := strings.HasPrefix(s, "|")
		switch {
		case headingMark.MatchString(s):
			referents = []string{headingMark.ReplaceAllString(s, "")}
		case len(text.Words(s)) == 0 || row && !inTable:
		case row:
			sentences = append(sentences, Sentence{s, []Claim{{s}}})
		default:
			var claims []Claim
			claims, referents = claimsOf(s, slices.DeleteFunc(referents, func(r string) bool { return r == "" }))
			sentences = append(sentences, Sentence{s, claims})
		}
		inTable = row
	}
	return sentences
}

// A grammar is what a language's rules can tell of a sentence.
type grammar interface {
	// clauses parts a sentence. A clause that has no subject is given the one before.
	clauses(s string) []string
	// resolve puts a name for the pronoun that is a clause's subject, if there is one.
	resolve(clause, name string) (string, bool)
	// referents returns a clause's subject, which may be "", and then other names in it.
	referents(clause string) []string
}

// claimsOf returns a sentence's claims, and what a pronoun in the next may mean.
func claimsOf(s string, referents []string) (claims []Claim, next []string) {
	var g grammar = english{}
	if text.Chinese(s) {
		g = chinese{}
	} else if !text.English(s) {
		return []Claim{{s}}, nil
	}
	const most = 3
	for _, clause := range g.clauses(s) {
		var claim Claim
		for _, name := range referents {
			if reading, ok := g.resolve(clause, name); ok {
				claim = append(claim, reading)
			}
		}
		own := g.referents(clause)
		if claim == nil {
			claim, referents = Claim{clause}, own
		} else {
			referents = slices.Concat(referents, own[1:])
		}
		referents = slices.DeleteFunc(slices.Compact(referents), func(r string) bool { return r == "" })
		claims, referents = append(claims, claim), referents[:min(len(referents), most)]
	}
	return claims, referents
}
