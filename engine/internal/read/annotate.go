package read

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/models"
)

// Annotate says of each kept passage how it bears on its round's query. It leaves an annotation
// only if the gate finds it in that passage.
func Annotate(ctx context.Context, e env.Env, rounds []*evidence.Round) error {
	const tokens = 40
	defer e.Trace.Begin(trace.Rerank)()
	var kept []Pair
	for _, round := range rounds {
		kept = append(kept, PairsOf(round.Query, round.Kept())...)
	}
	waiting := slices.DeleteFunc(slices.Clone(kept), func(p Pair) bool { return p.Annotation != "" })
	calls := make([]env.Call, len(waiting))
	for i, p := range waiting {
		calls[i] = p.Call("pointwise", "annotation").Line(tokens)
	}
	replies, err := e.Generate(ctx, models.Reranker, calls...)
	if err != nil {
		return err
	}
	for i, reply := range replies {
		if !reply.Cut {
			waiting[i].Annotation = strings.TrimSpace(reply.Text)
		}
	}
	for _, p := range kept {
		written := p.Annotation
		if p.Annotation = ""; written == "" {
			continue
		}
		d, err := verify.Decide(ctx, e, verify.Claim{Basis: verify.Stated, Text: written, Read: []*evidence.Passage{p.Passage}})
		if err != nil {
			return err
		} else if d.Stands() {
			p.Annotation = written
		}
	}
	return nil
}
