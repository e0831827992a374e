package read

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/models"
)

// Screen returns the probability of each sentence that it is the clause which a question asks
// for. The generator reads each alone, after the question: among several clauses at once, a small
// model points at the wrong one. A passage's verbal score is its best sentence's.
func Screen(ctx context.Context, e env.Env, question string, sentences []evidence.Sentence) (odds []float64, _ error) {
	defer e.Trace.Begin(trace.Rerank)()
	calls := make([]env.Call, len(sentences))
	for i, s := range sentences {
		calls[i] = env.Call{Prompt: "clause", Cue: "check", Data: prompt.Data{Question: question, Source: s.Spelt()}}.Among("Yes", "No")
	}
	replies, err := e.Generate(ctx, models.Generator, calls...)
	e.Trace.RerankerCalls += len(replies)
	for i, reply := range replies {
		p := sentences[i].Passage
		odds, p.Verbal = append(odds, reply.Probs[0]), max(p.Verbal, 1+4*reply.Probs[0])
	}
	return odds, err
}
