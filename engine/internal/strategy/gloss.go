package strategy

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
)

const (
	firstRound  = 4 // passages that are read at most
	secondRound = 2
	// A passage whose logit is this far below the best one's is not worth reading.
	rankGap = 7
	// An answer with this much support is seldom bettered by a second round.
	likely = 0.5
)

// An effort answers from the round that the question itself found.
type effort func(context.Context, *step.Run, *step.Round) (step.Outcome, error)

// fast answers and judges.
func fast(ctx context.Context, r *step.Run, round *step.Round) (step.Outcome, error) {
	reading, err := r.Read(ctx, step.Direct, round, round.Passages)
	if err != nil {
		return step.Outcome{}, err
	}
	return conclude(ctx, reading)
}

// normal also reranks verbally and takes a note. If no answer is likely, it
// searches once more, for what the generator says is missing.
func normal(ctx context.Context, r *step.Run, round *step.Round) (step.Outcome, error) {
	reading, first, err := study(ctx, r, round, nil)
	if err != nil || first.Best().Support >= likely {
		return first, err
	}
	query, err := reading.Rewrite(ctx)
	if err != nil || query == "" {
		return first, err
	}
	ranked, err := r.Shortlist(ctx, query)
	if err != nil {
		return first, err
	}
	again, err := startRound(ctx, r, query, ranked, secondRound, round.Passages)
	if again == nil {
		return first, err
	}
	_, second, err := study(ctx, r, again, round.Passages)
	if second.Guess == "" || first.Guess != "" && second.Best().Verdict != verify.Supported && second.Best().Support < first.Best().Support {
		return first, err
	}
	return second, err
}

// startRound takes up to n of the ranked passages that were not seen before. It
// returns nil if there are none.
func startRound(ctx context.Context, r *step.Run, query string, ranked []*step.Passage, n int, seen []*step.Passage) (*step.Round, error) {
	if len(ranked) == 0 {
		return nil, nil
	}
	least := ranked[0].Rank - rankGap
	if seen != nil {
		least = max(least, 0) // a second reading is dear, so it needs a likely passage
	}
	ranked = step.Without(ranked, seen...)
	if i := slices.IndexFunc(ranked, func(p *step.Passage) bool { return p.Rank < least }); i >= 0 {
		n = min(n, i)
	}
	shortlist, others := split(ranked, n)
	shortlist, err := r.Widen(ctx, shortlist)
	if len(shortlist) == 0 {
		return nil, err
	}
	round := r.NewRound(query, shortlist, step.Without(others, shortlist...))
	if err := r.Prune(ctx, query, shortlist); err != nil {
		return nil, err
	}
	return round, nil
}

// study reranks a round's passages, and answers from them and the earlier ones.
// Those come first in the prompt, so that the cache still holds them.
func study(ctx context.Context, r *step.Run, round *step.Round, earlier []*step.Passage) (*step.Reading, step.Outcome, error) {
	passages, joint := slices.Concat(earlier, round.Passages), r.Models.OneModel()
	if !joint {
		if err := r.RerankPointwise(ctx, round); err != nil {
			return nil, step.Outcome{}, err
		}
		passages = slices.DeleteFunc(passages, func(p *step.Passage) bool { return !p.Kept })
	}
	reading, err := r.Read(ctx, step.Noted, round, passages)
	if err == nil && joint {
		err = reading.Rerank(ctx)
	}
	if err == nil {
		err = reading.Note(ctx)
	}
	if err != nil {
		return nil, step.Outcome{}, err
	}
	outcome, err := conclude(ctx, reading)
	return reading, outcome, err
}

func conclude(ctx context.Context, reading *step.Reading) (step.Outcome, error) {
	draft, err := reading.Answer(ctx)
	if err != nil {
		return step.Outcome{}, err
	}
	return reading.Judge(ctx, draft)
}
