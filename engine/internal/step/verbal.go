package step

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// VerbalPassages is how many passages Verbal-R3's reranker reads for a query.
const VerbalPassages = 15

const commentTokens = 96

// The conversations of Verbal-R3's reranker: with examples, and as a student learns it.
const (
	verbalPrompt  = "verbal"
	studentPrompt = "student"
)

var digits = []string{"1", "2", "3", "4", "5"}

// A pair is a passage under a query.
type pair struct {
	query string
	*Passage
}

func (p pair) data() prompt.Data { return prompt.Data{Question: p.query, Passage: p.shown(1)} }

// RerankVerbally is Verbal-R3's reranker. It comments on each passage and then scores it.
// The round is ordered by score and then by that score's log-probability, and three are kept.
func (r *Run) RerankVerbally(ctx context.Context, round *Round) error {
	defer r.begin(StageRerank)()
	sure, err := r.comment(ctx, pairsOf(round.Query, round.Passages))
	if err != nil {
		return err
	}
	slices.SortStableFunc(round.Passages, func(a, b *Passage) int {
		return cmp.Or(cmp.Compare(b.Verbal, a.Verbal), cmp.Compare(sure[b], sure[a]))
	})
	for i, p := range round.Passages {
		p.Kept = i < keptPassages
	}
	r.Emit(Event{Stage: StageRerank, Round: round})
	return nil
}

// Comment is RerankVerbally for a caller's own passages, which keep their order.
func (r *Run) Comment(ctx context.Context, passages []*Passage) error {
	defer r.begin(StageRerank)()
	_, err := r.comment(ctx, pairsOf(r.Question, passages))
	return err
}

func pairsOf(query string, passages []*Passage) (pairs []pair) {
	for _, p := range passages {
		pairs = append(pairs, pair{query, p})
	}
	return pairs
}

// comment sets each passage's Annotation and whole score, and returns the scores' log-probabilities.
func (r *Run) comment(ctx context.Context, pairs []pair) (map[*Passage]float64, error) {
	name := verbalPrompt
	if r.Student && !r.Prompts.Has(verbalPrompt) {
		name = studentPrompt
	}
	requests := make([]lm.Request, len(pairs))
	for i, p := range pairs {
		requests[i] = r.prompt(name, "comment", p.data())
		requests[i].Max, requests[i].Stop = commentTokens, []string{"\nScore", " Score:"}
	}
	comments, err := r.generate(ctx, models.Reranker, requests...)
	if err != nil {
		return nil, err
	}
	for i, p := range pairs {
		p.annotate(comments[i])
		requests[i] = r.prompt(name, "score", p.data())
		requests[i].Choices = digits
	}
	scores, err := r.generate(ctx, models.Reranker, requests...)
	sure := map[*Passage]float64{}
	for i, reply := range scores {
		best := slices.Max(reply.Probs)
		pairs[i].Verbal, sure[pairs[i].Passage] = float64(1+slices.Index(reply.Probs, best)), math.Log(best)
	}
	r.Meter.RerankerCalls += len(scores)
	return sure, err
}

func (p *Passage) annotate(reply lm.Reply) {
	if p.Annotation, p.annotated = strings.TrimSpace(reply.Text), true; reply.Cut {
		p.Annotation += "…"
	}
}

// Kept returns the passages that the reranker kept. A nil round has none.
func (round *Round) Kept() []*Passage {
	if round == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(round.Passages), func(p *Passage) bool { return !p.Kept })
}
