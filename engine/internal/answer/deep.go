package answer

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/papers"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
)

// branch has the reranker read fifteen passages for each query, and the generator follow
// several branches from those that are kept.
func (a asker) branch(ctx context.Context, n plan.Node, first *evidence.Round) (outcome.Outcome, error) {
	move := func(ctx context.Context, e env.Env, b papers.Branch) (papers.Move, error) {
		fork := a
		fork.Env = e
		return fork.move(ctx, n, b)
	}
	return a.Scaling.Run(ctx, a.Env, move, func(ctx context.Context, e env.Env, query string) (*evidence.Round, error) {
		round := first
		if first = nil; round == nil {
			hop := plan.Node{Question: query}
			if query == n.Question {
				hop = n
			}
			ranking, err := gather.Rank(ctx, e, hop, gather.ExpandNone, nil)
			if err == nil {
				round, err = gather.Round(ctx, e, hop, ranking.Passages, read.VerbalPassages)
			}
			if err != nil {
				return nil, err
			}
		}
		return round, read.RerankAlone(ctx, e, round)
	})
}

// move first searches for the question itself. After that it answers, and if nothing stands it
// asks what the question leads through, for as long as that brings new passages.
func (a asker) move(ctx context.Context, n plan.Node, b papers.Branch) (m papers.Move, _ error) {
	if len(b) == 0 {
		return papers.Move{Query: n.Question}, nil
	}
	round := &evidence.Round{}
	for _, p := range b.Passages() {
		round.Passages = append(round.Passages, new(*p)) // other branches read them too
	}
	if len(round.Passages) == len(b[:len(b)-1].Passages()) {
		return papers.Move{Final: true, Outcome: b.Last().Outcome}, nil
	}
	reading, err := read.Open(ctx, a.Env, n, round, round.Passages)
	if err != nil {
		return m, err
	}
	d, err := a.conclude(ctx, n, reading)
	m = papers.Move{Note: round.Note, Outcome: outcome.Better(b.Last().Outcome, outcome.Of(d))}
	if err == nil && len(b) < papers.Searches && !d.Stands() && !a.Skips(trace.Rewrite) {
		var hop plan.Node
		hop, err = plan.FirstHop(ctx, a.Env, n)
		m.Query = hop.Question
	}
	m.Final = m.Query == "" || slices.ContainsFunc(b, func(earlier papers.Move) bool { return earlier.Query == m.Query })
	return m, err
}
