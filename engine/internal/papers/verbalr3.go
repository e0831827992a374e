package papers

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/read"
)

// VerbalR3 is Search-R1's loop with a reranker's annotations in place of the passages (arXiv 2605.01399).
func VerbalR3(s Scaling) Strategy {
	return func(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
		return s.Run(ctx, e, tagLoop("verbal-r3", question), SearchVerbally)
	}
}

// SearchVerbally is one search of VerbalR3.
func SearchVerbally(ctx context.Context, e env.Env, query string) (*evidence.Round, error) {
	round, err := retrieve(ctx, e, query, read.VerbalPassages)
	if err != nil {
		return nil, err
	}
	return round, read.RerankByComments(ctx, e, round)
}
