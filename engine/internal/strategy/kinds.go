package strategy

import (
	"context"
	"math"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
)

// byKind answers the kinds of question that have a way of their own, and the rest
// with an effort.
func byKind(e effort) Strategy {
	return func(ctx context.Context, r *step.Run) (step.Outcome, error) {
		switch r.Kind {
		case kind.Keywords:
			return passages(ctx, r)
		case kind.Summary:
			found, err := r.ToSummarise(ctx, kind.Subject(r.Question))
			if err != nil || len(found) == 0 {
				return step.Outcome{}, err
			}
			return r.Summarise(ctx, found)
		}
		ranked, err := r.Gather(ctx)
		if err != nil || r.Ambiguous || len(ranked) == 0 {
			return step.Outcome{Asides: r.Asides}, err
		}
		round, err := startRound(ctx, r, r.Question, ranked, e.width(ranked))
		if round == nil {
			return step.Outcome{}, err
		}
		var outcome step.Outcome
		if r.Kind == kind.Procedure {
			if outcome, err = r.Procedure(ctx, round.Passages); outcome.Guess == "" {
				r.Kind = kind.Explanation
			}
		}
		if err == nil && outcome.Guess == "" {
			outcome, err = e.within(ctx, r, round)
		}
		if err == nil {
			outcome.Asides, err = r.Beside(ctx, outcome)
		}
		return outcome, err
	}
}

// passages cites the best passages that hold any of the words, and claims nothing.
func passages(ctx context.Context, r *step.Run) (step.Outcome, error) {
	ranked, err := r.Shortlist(ctx, r.Question)
	if err != nil || len(ranked) == 0 {
		return step.Outcome{}, err
	}
	best, others := split(ranked, firstRound)
	r.NewRound(r.Question, best, others)
	s := step.Sentence{Verdict: verify.Unchecked, Support: math.NaN()}
	for _, p := range best {
		if p.Rank >= best[0].Rank-rankGap && (p.Rank > 0 || verify.Overlap(r.Question, p.Label()+" "+p.Text) > 0) {
			s.Citations = append(s.Citations, p.Whole())
		}
	}
	if s.Citations == nil {
		return step.Outcome{}, nil
	}
	return step.Outcome{Sentences: []step.Sentence{s}}, nil
}
