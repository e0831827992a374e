package step

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

const (
	annotationTokens = 24
	keptPassages     = 3
)

// Rerank is the joint form of verbal reranking: the generator scores and
// annotates passages that it has read together.
func (g *Reading) Rerank(ctx context.Context) error {
	return g.rerank(ctx, g.Round, g.passages, func(i int, cue string) lm.Request {
		data := g.data
		data.Passage = g.passages[i].shown(i + 1)
		return prompt.Request(g.name, cue, data)
	})
}

// RerankPointwise has the reranker read each passage alone, after the round's
// query.
func (r *Run) RerankPointwise(ctx context.Context, round *Round) error {
	return r.rerank(ctx, round, round.Passages, func(i int, cue string) lm.Request {
		return prompt.Request("pointwise", cue, prompt.Data{Question: round.Query, Passage: round.Passages[i].shown(1)})
	})
}

// rerank scores the passages that have no score yet, keeps the best, and has
// those annotated. Each of the two is one batch.
func (r *Run) rerank(ctx context.Context, round *Round, passages []*Passage, request func(i int, cue string) lm.Request) error {
	defer r.begin(StageRerank)()
	var scored []*Passage
	var requests []lm.Request
	for i, p := range passages {
		if p.Verbal == 0 {
			score := request(i, "score")
			score.Choices = []string{"1", "2", "3", "4", "5"}
			scored, requests = append(scored, p), append(requests, score)
		}
	}
	replies, err := r.generate(ctx, models.Reranker, requests...)
	if err != nil {
		return err
	}
	r.Meter.RerankerCalls += len(replies)
	// An untrained model writes only 1 or 4, but its odds are finer than that.
	for i, reply := range replies {
		for digit, p := range reply.Probs {
			scored[i].Verbal += float64(digit+1) * p
		}
	}
	keep(scored)

	var annotated []*Passage
	requests = nil
	for i, p := range passages {
		if p.Kept && p.Annotation == "" {
			annotation := request(i, "annotation")
			annotation.Max, annotation.Stop = annotationTokens, []string{"\n"}
			annotated, requests = append(annotated, p), append(requests, annotation)
		}
	}
	if replies, err = r.generate(ctx, models.Reranker, requests...); err != nil {
		return err
	}
	for i, reply := range replies {
		if annotated[i].Annotation = strings.TrimSpace(reply.Text); reply.Cut {
			annotated[i].Annotation += "…"
		}
	}
	r.Emit(Event{Stage: StageRerank, Round: round})
	return nil
}

// relevance blends the verbal score with the cross-encoder's, which tells
// supporting passages from the rest better than either does alone.
func (p *Passage) relevance() float64 { return p.Verbal + p.Rank/3 }

// keep marks the two most relevant passages, and the next if it is close.
func keep(passages []*Passage) {
	order := slices.SortedStableFunc(slices.Values(passages), func(a, b *Passage) int { return cmp.Compare(b.relevance(), a.relevance()) })
	for i, p := range order[:min(len(order), keptPassages)] {
		p.Kept = i < 2 || p.relevance() > order[1].relevance()-1
	}
}
