package papers

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/outcome"
)

// EviNote is Search-R1's loop with an evidence note after each search (arXiv 2509.00877).
func EviNote(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
	return Single.Run(ctx, e, tagLoop("evinote", question), topThree)
}
