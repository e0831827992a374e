package papers

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
)

// SearchR1 lets the generator reason, search and answer in one long turn (arXiv 2503.09516).
func SearchR1(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
	return Single.Run(ctx, e, tagLoop("search-r1", question), topThree)
}

func topThree(ctx context.Context, e env.Env, query string) (*evidence.Round, error) {
	round, err := retrieve(ctx, e, query, 3)
	for _, p := range round.Passages {
		p.Kept = true
	}
	return round, err
}
