package verify

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

const longestWindow = 6 // sentences

// bestWindow finds a Stated claim's evidence: of a few windows on the passages, the one that
// holds its figures and that the judge finds it in, or else the one most like it.
func bestWindow(ctx context.Context, e env.Env, c Claim) ([]evidence.Sentence, *models.Entailment, error) {
	all, err := windows(ctx, e, c)
	if err != nil || all == nil {
		return nil, nil, err
	}
	var pairs []models.Pair
	for _, w := range all {
		pairs = append(pairs, models.Pair{A: evidence.Join(w), B: c.Text})
	}
	c.Rests = slices.Concat(all...)
	results, err := e.Models.Judge(ctx, english(c), pairs)
	if err != nil {
		return nil, nil, err
	}
	best := -1
	for i, w := range all {
		// A later window is longer or less like the claim, so it must do clearly better.
		const margin = 0.05
		if c.Rests = w; Missing(c) == "" && (best < 0 || results[i].Entail > min(results[best].Entail+margin, 2*results[best].Entail)) {
			best = i
		}
	}
	if best < 0 || results[0].Contradict > 0.9 && results[best].Entail < 0.3 {
		best = 0
	}
	return all[best], &results[best], nil
}

// windows returns the few sets of sentences that are worth the judge's time, the likeliest
// first: the sentence most like the claim; that with the sentences that supply the claim's other
// words; that with the one before it, where a pronoun's name would be; and the runner-up.
func windows(ctx context.Context, e env.Env, c Claim) (all [][]evidence.Sentence, err error) {
	source, wanted := newSource(evidence.SentencesOf(c.Read)), match.TermsOf(c.Text)
	order, language := source.ranked(wanted), text.Language(c.Text)
	foreign := slices.ContainsFunc(c.Read, func(p *evidence.Passage) bool { return text.Language(p.Text) != language })
	if foreign {
		if order, err = source.byLikeness(ctx, e, c.Text); err != nil {
			return nil, err
		}
	}
	if len(order) == 0 {
		return nil, nil
	}
	add := func(places ...int) {
		var w []evidence.Sentence
		for _, i := range slices.Sorted(slices.Values(places)) {
			w = append(w, source.sentences[i])
		}
		if !slices.ContainsFunc(all, func(o []evidence.Sentence) bool { return slices.Equal(o, w) }) {
			all = append(all, w)
		}
	}
	best := order[0]
	cover := []int{best}
	for add(best); len(cover) < longestWindow && !foreign; {
		wanted = wanted.Less(source.terms[cover[len(cover)-1]])
		rest := source.ranked(wanted)
		if len(rest) == 0 {
			break
		}
		if cover = append(cover, rest[0]); len(cover) <= 3 {
			add(cover...)
		}
	}
	if add(cover...); best > 0 && source.sentences[best-1].Passage == source.sentences[best].Passage {
		add(best-1, best)
	}
	if len(order) > 1 {
		if add(order[1]); foreign {
			add(best, order[1])
		}
	}
	return all, nil
}

// A source is sentences, with the terms of each and its label.
type source struct {
	sentences []evidence.Sentence
	terms     []match.Terms
	frequency map[string]int
}

func newSource(sentences []evidence.Sentence) source {
	s := source{sentences: sentences, frequency: map[string]int{}}
	for i := range sentences {
		s.terms = append(s.terms, match.TermsOf(evidence.Join(sentences[i:i+1])))
		for t := range s.terms[i] {
			s.frequency[t]++
		}
	}
	return s
}

// ranked returns the sentences that hold any wanted term, the best first. Rare terms weigh the most.
func (s source) ranked(wanted match.Terms) (order []int) {
	gains := make([]int, len(s.sentences))
	for i, terms := range s.terms {
		for t := range wanted {
			if terms[t] {
				gains[i] += int(1000 * math.Log(1+float64(len(s.sentences))/float64(s.frequency[t])))
			}
		}
		if gains[i] > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(gains[b], gains[a]) })
	return order
}

// byLikeness is ranked for a claim in another language, which shares no words with its source.
func (s source) byLikeness(ctx context.Context, e env.Env, claim string) (order []int, _ error) {
	var pairs []models.Pair
	for i := range s.sentences {
		order, pairs = append(order, i), append(pairs, models.Pair{A: claim, B: evidence.Join(s.sentences[i : i+1])})
	}
	scores, err := e.Models.Score(ctx, false, pairs)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order, nil
}
