package answer

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
)

// tryAgain follows a reading in which nothing stands: with two hops, or with more of the one
// document that the question is about.
func (a asker) tryAgain(ctx context.Context, n plan.Node, first outcome.Outcome, unread []*evidence.Passage) (outcome.Outcome, error) {
	extent, err := gather.Extent(ctx, a.Env, n)
	if err != nil || first.Best().Cause == verify.NotComputed {
		return first, err
	}
	var second verify.Decision
	switch {
	case a.Effort == Fast || n.Side != "" || a.Skips(trace.Rewrite) || !a.Affords(ctx, env.SecondRound):
	case extent.Documents != 1:
		second, err = a.twoHops(ctx, n)
	case len(unread) > 0:
		second, err = a.readMore(ctx, n, unread)
	}
	return outcome.Better(first, outcome.Of(second)), err
}

func (a asker) readMore(ctx context.Context, n plan.Node, ranked []*evidence.Passage) (verify.Decision, error) {
	round, err := gather.Round(ctx, a.Env, n, ranked, gather.Worth(ranked, laterRound))
	if err != nil {
		return verify.Decision{}, err
	}
	return a.readRound(ctx, n, round)
}

// twoHops asks what the question leads through, and then the rest of it with that answer. The
// gate sees the question as it was asked, and the evidence of both.
func (a asker) twoHops(ctx context.Context, n plan.Node) (d verify.Decision, _ error) {
	firstHop, err := plan.FirstHop(ctx, a.Env, n)
	if err != nil || firstHop.Question == "" {
		return d, err
	}
	reading, err := a.openHop(ctx, firstHop)
	if err != nil || reading == nil {
		return d, err
	}
	first, err := a.conclude(ctx, firstHop, *reading)
	if err != nil || !first.Stands() {
		return d, err
	}
	secondHop, err := plan.SecondHop(ctx, a.Env, n, firstHop, first.Answer)
	if err != nil || secondHop.Question == "" {
		return d, err
	}
	if reading, err = a.openHop(ctx, secondHop); err != nil || reading == nil {
		return d, err
	}
	c, err := a.claimOf(ctx, secondHop, *reading)
	if err != nil || c.Text == "" {
		return d, err
	}
	earlier := slices.DeleteFunc(first.Rests, func(s evidence.Sentence) bool {
		return slices.ContainsFunc(c.Rests, func(o evidence.Sentence) bool { return o.Overlaps(s.Citation) })
	})
	c.Question, c.About, c.Rests, c.Read = n.Question, n.In.Documents, slices.Concat(earlier, c.Rests), slices.Concat(first.Read, c.Read)
	return verify.Decide(ctx, a.Env, c)
}

// openHop returns nil if a hop finds no passage.
func (a asker) openHop(ctx context.Context, hop plan.Node) (*read.Reading, error) {
	ranking, err := gather.Rank(ctx, a.Env, hop, gather.ExpandNone, nil)
	if err != nil || len(ranking.Passages) == 0 || ranking.Ambiguous {
		return nil, err
	}
	round, err := gather.Round(ctx, a.Env, hop, ranking.Passages, gather.Worth(ranking.Passages, laterRound))
	if err != nil {
		return nil, err
	}
	reading, err := read.Open(ctx, a.Env, hop, round, round.Passages)
	return &reading, err
}
