package strategy

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/step"
)

// deep has the reranker read fifteen passages for each query, and the generator follow
// several branches from those that are kept.
func deep(s scaling) effort {
	fifteen := func([]*step.Passage) int { return step.VerbalPassages }
	return effort{fifteen, func(ctx context.Context, r *step.Run, first *step.Round) (step.Outcome, error) {
		return s.run(ctx, r, ponder, func(ctx context.Context, r *step.Run, query string) (*step.Round, error) {
			round := first
			if first = nil; round == nil {
				ranked, err := r.Shortlist(ctx, query)
				if err == nil {
					round, err = startRound(ctx, r, query, ranked, step.VerbalPassages)
				}
				if round == nil {
					return &step.Round{}, err
				}
			}
			return round, r.RerankPointwise(ctx, round)
		})
	}, step.Deep}
}

// ponder first searches for the question itself. After that it answers, and if no answer
// is likely it asks for what is missing, for as long as that brings new passages.
func ponder(ctx context.Context, r *step.Run, b branch) (move, error) {
	if len(b) == 0 {
		return move{query: r.Question}, nil
	}
	passages := b.passages()
	if len(passages) == len(b[:len(b)-1].passages()) {
		return move{final: true, outcome: b.last().outcome}, nil
	}
	round := &step.Round{Passages: passages}
	reading, err := r.Read(ctx, step.Noted, round, passages)
	if err != nil {
		return move{}, err
	}
	outcome, err := noteAndConclude(ctx, reading)
	m := move{note: round.Note, outcome: better(b.last().outcome, outcome)}
	if err == nil && len(b) < searches && !settled(r, outcome) {
		m.query, err = reading.Rewrite(ctx)
	}
	m.final = m.query == "" || slices.ContainsFunc(b, func(earlier move) bool { return earlier.query == m.query })
	return m, err
}
