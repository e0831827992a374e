package strategy

import (
	"context"

	"github.com/gloss/gloss/engine/internal/step"
)

// searchR1 lets the generator reason, search and answer in one long turn (arXiv 2503.09516).
func searchR1(ctx context.Context, r *step.Run) (step.Outcome, error) {
	return single.run(ctx, r, tagLoop("search-r1"), topThree)
}

// eviNote is that loop with an evidence note after each search (arXiv 2509.00877).
func eviNote(ctx context.Context, r *step.Run) (step.Outcome, error) {
	return single.run(ctx, r, tagLoop("evinote"), topThree)
}

// verbalR3 is that loop with a reranker's annotations in place of the passages (arXiv 2605.01399).
func verbalR3(s scaling) Strategy {
	return func(ctx context.Context, r *step.Run) (step.Outcome, error) {
		return s.run(ctx, r, tagLoop("verbal-r3"), Verbally)
	}
}

func topThree(ctx context.Context, r *step.Run, query string) (*step.Round, error) {
	round, err := retrieve(ctx, r, query, 3)
	for _, p := range round.Passages {
		p.Kept = true
	}
	return round, err
}

// Verbally is one search of verbal-r3.
func Verbally(ctx context.Context, r *step.Run, query string) (*step.Round, error) {
	round, err := retrieve(ctx, r, query, step.VerbalPassages)
	if err != nil {
		return nil, err
	}
	return round, r.RerankVerbally(ctx, round)
}

// tagLoop moves as the generator says, in the named conversation.
func tagLoop(conversation string) mover {
	return func(ctx context.Context, r *step.Run, b branch) (move, error) {
		var turns []step.Turn
		for _, m := range b {
			turns = append(turns, step.Turn{Written: m.written, Found: m.found})
		}
		a, err := r.Act(ctx, conversation, turns)
		outcome := step.Unchecked(a.Answer, a.Answer)
		outcome.Transcript = a.Transcript
		return move{written: a.Written, note: a.Note, query: a.Query, final: a.Final, outcome: outcome}, err
	}
}
