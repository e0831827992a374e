package gather

import (
	"cmp"
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/models"
)

// Provisions returns the sentences of a node's best passages, the likeliest to be the clause
// that it asks for first. A contract's passage holds several clauses on different matters, so
// the cross-encoder and the embedder rank each sentence alone. It returns nil if the best
// passage is in a short document: that is read in passages, a rule together with its exceptions.
func Provisions(ctx context.Context, e env.Env, n plan.Node, ranked []*evidence.Passage) ([]evidence.Sentence, error) {
	const passages, shortest = 10, 30 // bytes; less is a heading or a page number
	defer e.Trace.Enter(trace.Shortlist)()
	if e.Index() != nil {
		if all, err := within(e, plan.Scope{Documents: []int64{ranked[0].Doc}}).shortDocument(ctx); err != nil || all != nil {
			return nil, err
		}
	}
	sentences := slices.DeleteFunc(evidence.SentencesOf(ranked[:min(passages, len(ranked))]), func(s evidence.Sentence) bool { return len(s.Text()) <= shortest })
	if len(sentences) == 0 {
		return nil, nil
	}
	pairs := make([]models.Pair, len(sentences))
	for i, s := range sentences {
		pairs[i] = models.Pair{A: cmp.Or(n.In.Query, n.Question), B: s.Spelt()}
	}
	relevance, err := e.Models.Score(ctx, true, pairs)
	if err != nil {
		return nil, err
	}
	likeness, err := e.Models.Likeness(ctx, pairs)
	if err != nil {
		return nil, err
	}
	fused := map[evidence.Sentence]float64{}
	for _, scores := range [][]float32{relevance, likeness} {
		ascending := slices.Sorted(slices.Values(scores))
		for i, score := range scores {
			below, _ := slices.BinarySearch(ascending, score)
			fused[sentences[i]] += 1 / float64(2+len(scores)-below)
		}
	}
	slices.SortStableFunc(sentences, func(a, b evidence.Sentence) int { return cmp.Compare(fused[b], fused[a]) })
	return sentences, nil
}
