package read

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// VerbalPassages is how many passages Verbal-R3's reranker reads for a query.
const VerbalPassages = 15

const (
	keptPassages  = 3
	commentTokens = 96
)

// The conversations of Verbal-R3's reranker: with examples, and as a student learns it.
const (
	verbalPrompt  = "verbal"
	StudentPrompt = "student"
)

// A Pair is a passage under a query.
type Pair struct {
	Query string
	*evidence.Passage
}

// Call has the reranker carry on from a cue about the pair alone.
func (p Pair) Call(conversation, cue string) env.Call {
	return env.Call{Prompt: conversation, Cue: cue, Data: prompt.Data{Question: p.Query, Passage: Show(p.Passage, 1)}}
}

// PairsOf puts passages under one query.
func PairsOf(query string, passages []*evidence.Passage) (pairs []Pair) {
	for _, p := range passages {
		pairs = append(pairs, Pair{query, p})
	}
	return pairs
}

// score is the verbal reranker. It returns the probabilities of the scores 1 to 5 for each call,
// and gives its passage their expected value: an untrained model's odds are finer than its digits.
func score(ctx context.Context, e env.Env, passages []*evidence.Passage, call func(i int) env.Call) ([]lm.Reply, error) {
	calls := make([]env.Call, len(passages))
	for i := range passages {
		calls[i] = call(i).Among("1", "2", "3", "4", "5")
	}
	replies, err := e.Generate(ctx, models.Reranker, calls...)
	e.Trace.RerankerCalls += len(replies)
	for i, reply := range replies {
		passages[i].Verbal = 0
		for digit, p := range reply.Probs {
			passages[i].Verbal += float64(digit+1) * p
		}
	}
	return replies, err
}

// Rerank scores the passages that the generator has read together.
func (r Reading) Rerank(ctx context.Context) error {
	defer r.env.Trace.Begin(trace.Rerank)()
	_, err := score(ctx, r.env, r.passages, func(i int) env.Call {
		call := r.call("score")
		call.Data.Passage = r.data.Passages[i]
		return call
	})
	keep(r.env, r.round, evidence.ByRelevance(r.passages))
	return err
}

// RerankAlone has the reranker read each passage alone, after the round's query, and orders the
// round. A trained reranker comments first, as it was taught.
func RerankAlone(ctx context.Context, e env.Env, round *evidence.Round) error {
	if e.Student || e.Prompts.Has(verbalPrompt) {
		return RerankByComments(ctx, e, round)
	}
	defer e.Trace.Begin(trace.Rerank)()
	_, err := score(ctx, e, round.Passages, func(i int) env.Call { return Pair{round.Query, round.Passages[i]}.Call("pointwise", "score") })
	round.Passages = evidence.ByRelevance(round.Passages)
	keep(e, round, round.Passages)
	return err
}

// RerankByComments ranks as Verbal-R3 does: by whole score, and then by its log-probability.
func RerankByComments(ctx context.Context, e env.Env, round *evidence.Round) error {
	sure, err := Comment(ctx, e, PairsOf(round.Query, round.Passages))
	if err != nil {
		return err
	}
	slices.SortStableFunc(round.Passages, func(a, b *evidence.Passage) int {
		return cmp.Or(cmp.Compare(b.Verbal, a.Verbal), cmp.Compare(sure[b], sure[a]))
	})
	keep(e, round, round.Passages)
	return nil
}

// Comment sets each passage's Annotation and then its whole score, and returns the scores'
// log-probabilities.
func Comment(ctx context.Context, e env.Env, pairs []Pair) (map[*evidence.Passage]float64, error) {
	defer e.Trace.Begin(trace.Rerank)()
	conversation := verbalPrompt
	if e.Student && !e.Prompts.Has(verbalPrompt) {
		conversation = StudentPrompt
	}
	calls, passages := make([]env.Call, len(pairs)), make([]*evidence.Passage, len(pairs))
	for i, p := range pairs {
		calls[i], passages[i] = p.Call(conversation, "comment"), p.Passage
		calls[i].Max, calls[i].Stop = commentTokens, []string{"\nScore", " Score:"}
	}
	comments, err := e.Generate(ctx, models.Reranker, calls...)
	if err != nil {
		return nil, err
	}
	for i, reply := range comments {
		if passages[i].Annotation = strings.TrimSpace(reply.Text); reply.Cut {
			passages[i].Annotation += "…"
		}
	}
	scores, err := score(ctx, e, passages, func(i int) env.Call { return pairs[i].Call(conversation, "score") })
	sure := map[*evidence.Passage]float64{}
	for i, reply := range scores {
		best := slices.Max(reply.Probs)
		passages[i].Verbal, sure[passages[i]] = float64(1+slices.Index(reply.Probs, best)), math.Log(best)
	}
	return sure, err
}

func keep(e env.Env, round *evidence.Round, ordered []*evidence.Passage) {
	for i, p := range ordered {
		p.Kept = i < keptPassages
	}
	e.Trace.Emit(trace.Event{Stage: trace.Rerank, Round: round})
}
