package answer

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/compute"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/match"
)

// compare sets the answers of a comparison's sides beside each other, and has the program
// choose among their values. If those cannot be compared, no side is chosen.
func (a asker) compare(ctx context.Context, n plan.Node, nodes []plan.Node, done []outcome.Outcome) (out outcome.Outcome, _ error) {
	var values, listed []string
	conclusion := verify.Claim{Basis: verify.Computed, Question: n.Question}
	for _, i := range n.Needs {
		side := done[i].Best()
		values, conclusion.From, conclusion.Rests = append(values, side.Answer), append(conclusion.From, side), slices.Concat(conclusion.Rests, side.Rests)
		if out.Asides = append(out.Asides, done[i].Asides...); side.Stands() {
			listed = append(listed, nodes[i].Side+": "+side.Answer)
		} else {
			out.Unanswered = append(out.Unanswered, nodes[i].Side)
		}
		if side.Text != "" {
			side.Text = nodes[i].Side + ": " + side.Text
			out.Decisions = append(out.Decisions, side)
		}
	}
	if out.Guess = strings.Join(listed, "; "); n.Wants == plan.Both {
		return out, nil
	}
	place, found := compute.Winner(n.Wants, values)
	if !found {
		return a.lookUp(ctx, plan.Node{Question: n.Question})
	}
	conclusion.Answer = nodes[n.Needs[place]].Side
	conclusion.Text = conclusion.Answer + " (" + strings.Join(valuesOf(n, nodes, values), "; ") + ")"
	d, err := verify.Decide(ctx, a.Env, conclusion)
	return outcome.Outcome{Guess: d.Answer, Decisions: []verify.Decision{d}, Asides: out.Asides}, err
}

// valuesOf names each value by its side or, where the sides are yes and no, by its question.
func valuesOf(n plan.Node, nodes []plan.Node, values []string) (named []string) {
	for k, i := range n.Needs {
		name := nodes[i].Side + ":"
		if match.YesOrNo(nodes[i].Side) {
			name = nodes[i].Question
		}
		named = append(named, name+" "+values[k])
	}
	return named
}
