package engine

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gloss/gloss/engine/internal/distill"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

// DistillRequest asks for a verbal reranker's training data, as Verbal-R3 makes it. The
// generator writes a question from each of some passages, and the reranker is the teacher.
type DistillRequest struct {
	Scope Scope
	// Seed decides the order of the passages, and Skip leaves out the first ones.
	Seed uint32
	Skip int
	// N is how many triples are wanted. The last question may add a few more.
	N int
	// OnTriples gets each question's triples that passed the filter. An error ends the work.
	OnTriples func([]Triple) error
	OnEvent   func(Event)
}

// Triple is a query, a passage and its annotation, as a conversation.
type Triple struct {
	// Sample is the place, from 1, of the passage that the query was made from.
	Sample   int       `json:"sample"`
	Messages []Message `json:"messages"`
}

// Message is a turn of a conversation.
type Message struct {
	// Role is "system", "user" or "assistant".
	Role    string `json:"role"`
	Content string `json:"content"`
}

// DistillResult counts what the teacher wrote.
type DistillResult struct {
	Questions int `json:"questions"`
	Triples   int `json:"triples"`
	// Scores counts the triples with each score from 1 to 5.
	Scores [5]int `json:"scores"`
	// Dropped counts what the filter took out, by reason.
	Dropped map[string]int `json:"dropped"`
}

// Distill writes triples until there are N, or no passage is left.
func (e *Engine) Distill(ctx context.Context, req DistillRequest) (*DistillResult, error) {
	if req.N < 0 || req.Skip < 0 || req.OnTriples == nil {
		return nil, invalid("distilling needs OnTriples, and counts that are not negative")
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*DistillResult, error) {
		view, result := e.view(req.Scope), &DistillResult{Dropped: map[string]int{}}
		passages, err := shuffled(ctx, view, req.Seed)
		if err != nil {
			return nil, err
		}
		en := c.env(ctx, view)
		for at, batch := req.Skip, 0; at < len(passages) && result.Triples < req.N; at += batch {
			batch = min(4, req.N-result.Triples) // questions; each gives a triple or more
			sources := passages[at:min(at+batch, len(passages))]
			lessons, err := distill.Teach(ctx, en, sources)
			for i := 0; err == nil && i < len(sources) && result.Triples < req.N; i++ {
				err = req.OnTriples(result.add(at+i+1, slices.DeleteFunc(slices.Clone(lessons), func(l distill.Lesson) bool { return l.From != i })))
			}
			if err != nil {
				return nil, err
			}
		}
		return result, nil
	})
}

// add counts one question's lessons, and returns those that passed.
func (r *DistillResult) add(sample int, lessons []distill.Lesson) (triples []Triple) {
	r.Questions++
	for _, l := range lessons {
		if l.Fault != "" {
			r.Dropped[l.Fault]++
			continue
		}
		t := Triple{Sample: sample}
		for _, part := range l.Messages {
			t.Messages = append(t.Messages, Message{string(part.Role), part.Text})
		}
		triples = append(triples, t)
		r.Triples++
		r.Scores[int(l.Verbal)-1]++
	}
	return triples
}

// shuffled returns the passages that are long enough to ask about, each once.
func shuffled(ctx context.Context, view *index.View, seed uint32) (all []index.Passage, _ error) {
	const fewWords = 12
	documents, err := view.List(ctx)
	if err != nil {
		return nil, err
	}
	seen := map[int64]bool{}
	for _, d := range documents {
		passages, err := view.PassagesOf(ctx, d.Number)
		if err != nil {
			return nil, err
		}
		for _, p := range passages {
			if !seen[p.Twin] && len(text.Words(p.Text)) >= fewWords {
				all, seen[p.Twin] = append(all, p), true
			}
		}
	}
	if len(all) == 0 {
		return nil, invalid("no passage in scope has the %d words that it takes to ask about it", fewWords)
	}
	rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all, nil
}
