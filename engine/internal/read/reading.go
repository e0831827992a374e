// Package read turns passages into claims. The generator reads them once, as numbered
// sentences; the verbal scores, the note and the answer all fork from that prompt.
package read

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/lm"
)

// A Reading is some passages, put before the generator with a node's question.
type Reading struct {
	env       env.Env
	node      plan.Node
	round     *evidence.Round
	passages  []*evidence.Passage
	sentences []evidence.Sentence // in the order of their numbers
	data      prompt.Data
}

// Open starts to read some passages of a round.
func Open(ctx context.Context, e env.Env, n plan.Node, round *evidence.Round, passages []*evidence.Passage) (r Reading, err error) {
	const written = 4*noteTokens + 3*sentenceTokens
	r = Reading{env: e, node: n, round: round}
	r.passages, err = Fit(ctx, e, round, passages, written, func(passages []*evidence.Passage) env.Call {
		r.data, r.sentences = prompt.Data{Question: n.Question, Explain: n.Op == plan.Explain, List: n.Op == plan.List}, nil
		for i, p := range passages {
			shown, header := Show(p, i+1), ""
			for _, s := range p.Shown() {
				r.sentences = append(r.sentences, s)
				numbered := prompt.Sentence{N: len(r.sentences), Text: s.Text()}
				if s.Header != header {
					numbered.Header, header = s.Header, s.Header
				}
				shown.Sentences = append(shown.Sentences, numbered)
			}
			if len(shown.Sentences) > 0 {
				shown.First = shown.Sentences[0].N
			}
			if i > 0 && passages[i-1].Label() == p.Label() && passages[i-1].Doc == p.Doc {
				shown.Label = ""
			}
			r.data.Passages = append(r.data.Passages, shown)
		}
		return r.call("note")
	})
	return r, err
}

func (r Reading) call(cue string) env.Call { return env.Call{Prompt: "noted", Cue: cue, Data: r.data} }

// Show returns a passage as a prompt has it.
func Show(p *evidence.Passage, n int) prompt.Passage {
	return prompt.Passage{N: n, Label: p.Label(), Text: p.Text, Score: int(math.Round(p.Verbal)), Annotation: p.Annotation}
}

// Fit returns the passages that leave room for some tokens to be written after their call,
// and numbers them. The lowest-ranked go, whole, and the round says so.
func Fit(ctx context.Context, e env.Env, round *evidence.Round, passages []*evidence.Passage, written int, call func([]*evidence.Passage) env.Call) ([]*evidence.Passage, error) {
	e.Trace.Emit(trace.Event{Stage: trace.Load})
	given := len(passages)
	for {
		room, err := e.Room(ctx, call(passages))
		switch {
		case err != nil:
			return nil, err
		case room >= written:
			if evidence.Number(passages); len(passages) < given {
				e.Trace.Emit(trace.Event{Notice: fmt.Sprintf("%d of %d passages did not fit in the model's context and were left out", given-len(passages), given)})
			}
			return passages, nil
		case len(passages) > 1:
			passages = dropWorst(round, passages)
		case len(passages) == 1 && passages[0].Narrow():
			e.Trace.Emit(trace.Event{Notice: "the text around the best passage did not fit in the model's context and was left out"})
		default:
			return nil, fmt.Errorf("%w: with one passage it is %d tokens over; ask a shorter question", lm.ErrTooLong, written-room)
		}
	}
}

func dropWorst(round *evidence.Round, passages []*evidence.Passage) []*evidence.Passage {
	worst := passages[0]
	for _, p := range passages {
		if p.Rank <= worst.Rank {
			worst = p
		}
	}
	round.Passages, round.Others = evidence.Without(round.Passages, worst), slices.Insert(slices.Clip(round.Others), 0, worst)
	round.Dropped++
	return evidence.Without(passages, worst)
}
