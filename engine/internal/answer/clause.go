package answer

import (
	"context"
	"math"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
)

const (
	screened   = 6    // sentences in one batch; a second follows if none is likely
	likely     = 0.95 // the generator leans to yes
	rankedHigh = 2    // what the first place in the ranking adds to a sentence's log-odds
)

// findClause screens the likeliest sentences of a long contract one by one, and answers from
// the best of them. If it takes none for the clause, the first is read like any passage: it may
// be the one that says no.
func (a asker) findClause(ctx context.Context, n plan.Node, sentences []evidence.Sentence) (out outcome.Outcome, _ error) {
	round := a.Trace.Record(&evidence.Round{Query: n.Question})
	var odds []float64
	for batch := range slices.Chunk(sentences[:min(2*screened, len(sentences))], screened) {
		if odds != nil && (slices.Max(odds) >= likely || a.Effort == Fast || a.Skips(trace.Rewrite) || !a.Affords(ctx, env.SecondRound)) {
			break
		}
		more, err := read.Screen(ctx, a.Env, n.Question, batch)
		if err != nil {
			return out, err
		}
		odds = append(odds, more...)
	}
	merit := func(i int) float64 { return math.Log(odds[i]/(1-odds[i])) + rankedHigh/float64(i+1) }
	best, found := 0, slices.Max(odds) >= 0.5
	for i := range odds {
		if found && merit(i) > merit(best) {
			best = i
		}
	}
	own := sentences[best].Alone()
	own.Kept = true
	round.Passages = append([]*evidence.Passage{own}, evidence.Without(evidence.Passages(sentences[:len(odds)]), own)...)
	reading, err := read.Open(ctx, a.Env, n, round, round.Passages[:1])
	if err != nil {
		return out, err
	}
	c, err := a.claimOf(ctx, n, reading)
	if err != nil || c.Text == "" {
		return out, err
	}
	if c.Signals[calibration.Verbal] = odds[best]; found {
		c.Basis = verify.Provided
	}
	delete(c.Signals, calibration.Pointer) // there was one sentence to point at
	d, err := verify.Decide(ctx, a.Env, c)
	return outcome.Of(d), err
}

// orAbsent follows a search for a clause in which nothing stands. If the question is about one
// document, the gate decides the claim that it has none.
func (a asker) orAbsent(ctx context.Context, n plan.Node, out outcome.Outcome) (outcome.Outcome, error) {
	extent, err := gather.Extent(ctx, a.Env, n)
	if err != nil || extent.Documents != 1 || len(out.Decisions) == 0 || out.Best().Cause == verify.NotComputed {
		return out, err
	}
	passages, _ := a.Trace.Coverage()
	absence, err := verify.Decide(ctx, a.Env, read.Absence(out.Best().Claim, float64(passages)/float64(extent.Passages)))
	if out.Decisions, out.Passages = append(out.Decisions, absence), extent.Passages; absence.Stands() {
		out.Guess = absence.Answer
	}
	return out, err
}
