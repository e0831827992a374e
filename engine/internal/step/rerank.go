package step

import (
	"cmp"
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

const (
	annotationTokens = 24
	keptPassages     = 3
)

// forks returns the request that has the reranker carry on from a cue, "score" or
// "annotation", about the i'th passage.
type forks func(i int, cue string) lm.Request

func (g *Reading) forks(i int, cue string) lm.Request {
	data := g.data
	data.Passage = g.passages[i].shown(i + 1)
	return g.prompt(g.name, cue, data)
}

// Rerank is the joint form of verbal reranking: the generator scores passages
// that it has read together. Their annotations are written beside the Note.
func (g *Reading) Rerank(ctx context.Context) error {
	defer g.begin(StageRerank)()
	return g.score(ctx, g.Round, g.passages, g.forks)
}

// RerankPointwise has the reranker read each passage alone, after the round's
// query, score it and, if it is kept, annotate it. A trained reranker comments first, as it was taught.
func (r *Run) RerankPointwise(ctx context.Context, round *Round) error {
	if r.Student || r.Prompts.Has(verbalPrompt) {
		return r.RerankVerbally(ctx, round)
	}
	defer r.begin(StageRerank)()
	fork := func(i int, cue string) lm.Request {
		return r.prompt("pointwise", cue, prompt.Data{Question: round.Query, Passage: round.Passages[i].shown(1)})
	}
	if err := r.score(ctx, round, round.Passages, fork); err != nil {
		return err
	}
	round.Passages = byRelevance(round.Passages)
	return r.annotateKept(ctx, round, round.Passages, fork)
}

// Annotate writes the annotations where there is no Note to write them beside.
func (g *Reading) Annotate(ctx context.Context) error {
	defer g.begin(StageRerank)()
	err := g.annotateKept(ctx, g.Round, g.passages, g.forks)
	g.showAnnotations()
	return err
}

func (g *Reading) showAnnotations() {
	for i, p := range g.passages {
		if p.Annotation != "" {
			g.data.Kept = append(g.data.Kept, p.shown(i+1))
		}
	}
}

func (r *Run) annotateKept(ctx context.Context, round *Round, passages []*Passage, fork forks) error {
	requests, annotate := annotations(passages, fork)
	replies, err := r.generate(ctx, models.Reranker, requests...)
	annotate(replies)
	r.Emit(Event{Stage: StageRerank, Round: round})
	return err
}

// score scores the passages that have no score yet, in one batch, and keeps the
// best of them.
func (r *Run) score(ctx context.Context, round *Round, passages []*Passage, fork forks) error {
	var scored []*Passage
	var requests []lm.Request
	for i, p := range passages {
		if p.Verbal == 0 {
			request := fork(i, "score")
			request.Choices = digits
			scored, requests = append(scored, p), append(requests, request)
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
	r.Emit(Event{Stage: StageRerank, Round: round})
	return nil
}

// annotations returns a request for each kept passage that lacks an annotation,
// and the function that takes their replies.
func annotations(passages []*Passage, fork forks) (requests []lm.Request, annotate func([]lm.Reply)) {
	var waiting []*Passage
	for i, p := range passages {
		if p.Kept && !p.annotated {
			request := fork(i, "annotation")
			request.Max, request.Stop = annotationTokens, []string{"\n"}
			waiting, requests = append(waiting, p), append(requests, request)
		}
	}
	return requests, func(replies []lm.Reply) {
		for i, reply := range replies {
			waiting[i].annotate(reply)
		}
	}
}

// relevance blends the verbal score with the cross-encoder's, which tells
// supporting passages from the rest better than either does alone.
func (p *Passage) relevance() float64 { return p.Verbal + p.Rank/3 }

func byRelevance(passages []*Passage) []*Passage {
	return slices.SortedStableFunc(slices.Values(passages), func(a, b *Passage) int { return cmp.Compare(b.relevance(), a.relevance()) })
}

// keep marks the two most relevant passages, and the next if it is close.
func keep(passages []*Passage) {
	order := byRelevance(passages)
	for i, p := range order[:min(len(order), keptPassages)] {
		p.Kept = i < 2 || p.relevance() > order[1].relevance()-1
	}
}
