// Package papers holds the baselines and the papers' own methods, in their authors' formats.
// None of them checks its answer.
package papers

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/index"
)

const shortTokens = 32

// A Strategy answers a question.
type Strategy func(ctx context.Context, e env.Env, question string) (outcome.Outcome, error)

// Naive is the baseline: the top four passages, and one prompt.
func Naive(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
	return oneShot(ctx, e, question, 4)
}

// Oracle is Naive for a scope that holds only the labelled evidence, and reads more of it.
func Oracle(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
	return oneShot(ctx, e, question, 8)
}

// ClosedBook answers from the model's memory.
func ClosedBook(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
	return briefly(ctx, e, "closed-book", question, &evidence.Round{})
}

func oneShot(ctx context.Context, e env.Env, question string, n int) (outcome.Outcome, error) {
	round, err := retrieve(ctx, e, question, n)
	if err != nil || len(round.Passages) == 0 {
		return outcome.Outcome{}, err
	}
	return briefly(ctx, e, "naive", question, round)
}

// retrieve starts a round with the first n hits.
func retrieve(ctx context.Context, e env.Env, query string, n int) (*evidence.Round, error) {
	const scored = 10 // by an evaluation
	found, err := gather.Retrieve(ctx, e, index.Query{Text: query, K: max(n, scored)})
	return e.Trace.Record(evidence.NewRound(query, found, n)), err
}

func briefly(ctx context.Context, e env.Env, conversation, question string, round *evidence.Round) (outcome.Outcome, error) {
	call := func(passages []*evidence.Passage) env.Call {
		data := prompt.Data{Question: question}
		for i, p := range passages {
			data.Passages = append(data.Passages, read.Show(p, i+1))
		}
		return env.Call{Prompt: conversation, Cue: "answer", Data: data}.Line(shortTokens)
	}
	passages, err := read.Fit(ctx, e, round, round.Passages, shortTokens, call)
	if err != nil {
		return outcome.Outcome{}, err
	}
	defer e.Trace.Begin(trace.Answer)()
	reply, err := e.Reply(ctx, call(passages))
	return outcome.Unchecked(reply.Text), err
}
