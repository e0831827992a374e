package strategy

import (
	"context"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/index"
)

// naive is the baseline: the top four passages, one prompt, no check.
func naive(ctx context.Context, r *step.Run) (step.Outcome, error) { return oneShot(ctx, r, 4) }

// oracle is naive for a scope that holds only the labelled evidence, and reads more of it.
func oracle(ctx context.Context, r *step.Run) (step.Outcome, error) { return oneShot(ctx, r, 8) }

// closedBook answers from the model's memory.
func closedBook(ctx context.Context, r *step.Run) (step.Outcome, error) {
	return briefly(ctx, r, step.ClosedBook, &step.Round{})
}

func oneShot(ctx context.Context, r *step.Run, n int) (step.Outcome, error) {
	round, err := retrieve(ctx, r, r.Question, n)
	if err != nil || len(round.Passages) == 0 {
		return step.Outcome{}, err
	}
	return briefly(ctx, r, step.Naive, round)
}

// retrieve starts a round with the first n hits.
func retrieve(ctx context.Context, r *step.Run, query string, n int) (*step.Round, error) {
	const scored = 10 // by an evaluation
	found, err := r.Retrieve(ctx, index.Query{Text: query, K: max(n, scored)})
	top, others := split(found, n)
	return r.NewRound(query, top, others), err
}

func briefly(ctx context.Context, r *step.Run, conversation string, round *step.Round) (step.Outcome, error) {
	reading, err := r.Read(ctx, conversation, round, round.Passages)
	if err != nil {
		return step.Outcome{}, err
	}
	answer, err := reading.AnswerBriefly(ctx)
	return step.Unchecked(answer, answer), err
}
