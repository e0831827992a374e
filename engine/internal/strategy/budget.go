package strategy

import (
	"context"

	"github.com/gloss/gloss/engine/internal/step"
)

// within answers with as much of the effort as the run has time for: a lesser one, and
// then fewer passages.
func (e effort) within(ctx context.Context, r *step.Run, round *step.Round) (step.Outcome, error) {
	if r.Affords(ctx, e.work, round.Passages...) {
		return e.answer(ctx, r, round)
	}
	r.Narrow(round, firstRound)
	if e.work.Read > step.Normal.Read && r.Affords(ctx, step.Normal, round.Passages...) {
		return normal(ctx, r, round)
	}
	for len(round.Passages) > secondRound && !r.Affords(ctx, step.Fast, round.Passages...) {
		r.Narrow(round, len(round.Passages)-1)
	}
	return fast(ctx, r, round)
}
