// Package answer is the way of a question: plan it, run the plan's nodes, and let the gate decide.
package answer

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/papers"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
)

// Effort is how much work an answer gets.
type Effort string

// The efforts.
const (
	Fast   Effort = "fast"   // one reading
	Normal Effort = "normal" // also verbal scores, and a second try
	Deep   Effort = "deep"   // fifteen passages for each query, and branches that vote
)

// Options say how to answer.
type Options struct {
	Effort    Effort
	Scaling   papers.Scaling // for Deep
	Expansion string         // one of gather.Expansions
	// Annotate has the kept passages annotated, for someone who will look at them.
	Annotate bool
}

// An asker answers one question.
type asker struct {
	env.Env
	Options
	question string
	found    []*evidence.Passage // by the question as it was asked
}

// Ask answers a question.
func Ask(ctx context.Context, e env.Env, question string, o Options) (out outcome.Outcome, err error) {
	a := asker{Env: e, Options: o, question: question}
	if a.found, err = gather.Shortlist(ctx, e, question); err != nil {
		return out, err
	}
	p, err := plan.Make(ctx, e, question, a.found)
	if err != nil {
		return out, err
	}
	done := make([]outcome.Outcome, len(p.Nodes))
	for i, node := range p.Nodes {
		switch node.Op {
		case plan.Summarise:
			out, err = a.summarise(ctx, node)
		case plan.Compare:
			out, err = a.compare(ctx, node, p.Nodes, done)
		default:
			out, err = a.lookUp(ctx, node)
		}
		if done[i] = out; err != nil {
			return out, err
		}
	}
	if out, err = a.complete(ctx, p.Kind, out); err == nil && o.Annotate {
		err = read.Annotate(ctx, e, e.Trace.Rounds)
	}
	return out, err
}
