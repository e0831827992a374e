// Package evidence holds the values that pass between the parts of answering: passages,
// their sentences, and quotes of them.
package evidence

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

// Passage is a passage of the index, with what has been learnt of it for one question.
type Passage struct {
	index.Passage
	// Rank orders passages: the retrieval score, then the cross-encoder's logit.
	Rank float64
	// Pruned lists, by where they start, the sentences that no language model reads.
	Pruned []int
	// Verbal is the reranker's expected score, from 1 to 5, or 0 if it gave none.
	Verbal     float64
	Annotation string
	Kept       bool
	// Number is how a round's note refers to it, or 0.
	Number int
	// Found is the passage as the index gave it, if it has since taken in Added neighbours.
	Found *index.Passage
	Added int
}

// Round is one query, and what was read and noted for it.
type Round struct {
	Query string
	// Expansions are the further queries that the generator wrote for it.
	Expansions []string
	Passages   []*Passage // the shortlist
	Others     []*Passage // the next best, which no language model read
	Dropped    int        // how many of Others were shortlisted, but did not fit the context
	Note       string
}

// NewRound shortlists the first n passages.
func NewRound(query string, ranked []*Passage, n int) *Round {
	const recorded = 10
	n = min(n, len(ranked))
	return &Round{Query: query, Passages: ranked[:n:n], Others: ranked[n:min(max(n, recorded), len(ranked))]}
}

// Narrow leaves a round its first n passages.
func (r *Round) Narrow(n int) {
	if n < len(r.Passages) {
		r.Passages, r.Others = r.Passages[:n:n], slices.Concat(r.Passages[n:], r.Others)
	}
}

// Kept returns the passages that the reranker kept. A nil round has none.
func (r *Round) Kept() []*Passage {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Passages), func(p *Passage) bool { return !p.Kept })
}

// Number numbers passages from 1.
func Number(passages []*Passage) {
	for i, p := range passages {
		p.Number = i + 1
	}
}

// Narrow undoes a passage's widening, and reports whether there was any.
func (p *Passage) Narrow() bool {
	if p.Found == nil {
		return false
	}
	p.Passage, p.Pruned, p.Found, p.Added = *p.Found, nil, nil, 0
	return true
}

// Relevance blends the verbal score with the cross-encoder's, which tells supporting
// passages from the rest better than either does alone.
func (p *Passage) Relevance() float64 { return p.Verbal + p.Rank/3 }

// ByRelevance returns passages in that order, the best first.
func ByRelevance(passages []*Passage) []*Passage {
	return slices.SortedStableFunc(slices.Values(passages), func(a, b *Passage) int { return cmp.Compare(b.Relevance(), a.Relevance()) })
}

// Find returns the one of passages that holds wanted, or is a copy of it.
func Find(passages []*Passage, wanted index.Passage) *Passage {
	for _, p := range passages {
		if p.Twin == wanted.Twin || p.Doc == wanted.Doc && p.Start <= wanted.Start && wanted.End <= p.End {
			return p
		}
	}
	return nil
}

// Without returns a copy of passages that lacks the given ones.
func Without(passages []*Passage, unwanted ...*Passage) []*Passage {
	return slices.DeleteFunc(slices.Clone(passages), func(p *Passage) bool { return Find(unwanted, p.Passage) != nil })
}

// English reports whether English-only models can read a query and all its passages.
func English(query string, passages []*Passage) bool {
	return text.English(query) && !slices.ContainsFunc(passages, func(p *Passage) bool { return !text.English(p.Text) })
}

// Tokens takes four letters of English, or one Chinese character, for a token.
func Tokens(s string) int {
	runes := utf8.RuneCountInString(s)
	return (runes + (len(s)-runes)*3/2) / 4
}
