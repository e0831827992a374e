package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/match"
)

// Wanted is which side's value a comparison asks for.
type Wanted string

// Both asks for no one side.
const (
	Earlier Wanted = "earlier"
	Later   Wanted = "later"
	Larger  Wanted = "larger"
	Smaller Wanted = "smaller"
	Both    Wanted = "both"
)

// compare plans a Lookup for each side. It returns no nodes if one reading of all the sides
// serves better, as for what they have in common, or if the sides are not the question's.
func compare(ctx context.Context, e env.Env, question string) (Plan, error) {
	const sideTokens, mostSides = 96, 4
	wants := []string{"other", string(Earlier), string(Later), string(Larger), string(Smaller), string(Both)}
	var spaced []string
	for _, w := range wants {
		spaced = append(spaced, " "+w)
	}
	call := env.Call{Prompt: "compare", Cue: "wanted", Data: prompt.Data{Question: question}}
	reply, err := e.Reply(ctx, call.Among(spaced...))
	if err != nil {
		return Plan{}, err
	}
	best := slices.Index(reply.Probs, slices.Max(reply.Probs))
	if best == 0 {
		return Plan{}, nil
	}
	call.Cue, call.Data.Answer, call.Max, call.Stop = "sides", wants[best], sideTokens, []string{"\n\n"}
	if reply, err = e.Reply(ctx, call); err != nil {
		return Plan{}, err
	}
	p, last, op := Plan{Kind: Fact}, Node{Op: Compare, Question: question, Wants: Wanted(wants[best])}, Lookup
	if last.Wants == Both {
		p.Kind, op = Explanation, Quote
	}
	for line := range strings.Lines(reply.Text) {
		side, asked, _ := strings.Cut(strings.TrimPrefix(line, "- "), "|")
		node := Node{Op: op, Side: strings.TrimSpace(side), Question: strings.TrimSpace(asked)}
		if node.Question == "" || !match.YesOrNo(side) && match.Overlap(side, question) < 0.6 || len(p.Nodes) == mostSides {
			return Plan{}, nil
		}
		if node.In, err = Named(ctx, e, node.Question, nil); err != nil {
			return Plan{}, err
		}
		last.Needs, p.Nodes = append(last.Needs, len(p.Nodes)), append(p.Nodes, node)
	}
	if len(p.Nodes) < 2 || reply.Cut {
		return Plan{}, nil
	}
	p.Nodes = append(p.Nodes, last)
	return p, nil
}
