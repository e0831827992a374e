package strategy

import (
	"context"
	"math"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/index"
)

// naive is the baseline: the top four passages, one prompt, no check.
func naive(ctx context.Context, r *step.Run) (step.Outcome, error) {
	found, err := r.Retrieve(ctx, index.Query{Text: r.Question, K: 10})
	if err != nil || len(found) == 0 {
		return step.Outcome{}, err
	}
	top, others := split(found, 4)
	reading, err := r.Read(ctx, step.Naive, r.NewRound(r.Question, top, others), top)
	if err != nil {
		return step.Outcome{}, err
	}
	answer, err := reading.AnswerBriefly(ctx)
	if err != nil || answer == "" {
		return step.Outcome{}, err
	}
	return step.Outcome{Guess: answer, Sentences: []step.Sentence{{Text: answer, Verdict: verify.Unchecked, Support: math.NaN()}}}, nil
}
