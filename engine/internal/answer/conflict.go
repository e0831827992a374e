package answer

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/figure"
	"github.com/gloss/gloss/internal/match"
)

// withConflicts looks for a sentence that answers the question otherwise. It is shown only if its
// answer passes the gate too. The generator muddles passages that disagree, so each is read alone.
func (a asker) withConflicts(ctx context.Context, n plan.Node, round *evidence.Round, d verify.Decision) (outcome.Outcome, error) {
	out := outcome.Of(d)
	if !d.Written() || len(d.Rests) == 0 || d.Partial || a.Skips(trace.Judge) {
		return out, nil
	}
	own := slices.MaxFunc(d.Rests, func(s, t evidence.Sentence) int {
		return match.Subject(d.Answer).Shared(match.TermsOf(s.Text())) - match.Subject(d.Answer).Shared(match.TermsOf(t.Text()))
	})
	rivals, err := verify.Rivals(ctx, a.Env, n.Question, own, evidence.SentencesOf(round.Passages))
	if err != nil || rivals == nil {
		return out, err
	}
	if !d.Stands() || slices.ContainsFunc(rivals, func(s evidence.Sentence) bool { return slices.Contains(d.Rests, s) }) {
		if d, err = a.readAlone(ctx, n, own); err != nil || !d.Stands() {
			return out, err
		}
	}
	for _, rival := range rivals {
		other, err := a.readAlone(ctx, n, rival)
		if err != nil {
			return out, err
		} else if other.Stands() && differ(d.Answer, other.Answer) {
			out.Guess, out.Decisions = d.Answer, []verify.Decision{d}
			out.Asides = append(out.Asides, evidence.Aside{Relation: evidence.Disagrees, Citation: rival.Citation, Answer: other.Answer})
		}
	}
	return out, nil
}

func (a asker) readAlone(ctx context.Context, n plan.Node, s evidence.Sentence) (verify.Decision, error) {
	round := evidence.NewRound(n.Question, []*evidence.Passage{s.Alone()}, 1)
	reading, err := read.Open(ctx, a.Quiet(), n, round, round.Passages)
	if err != nil {
		return verify.Decision{}, err
	}
	return a.conclude(ctx, n, reading)
}

// differ reports whether two answers have other figures or, without any, other words.
func differ(a, b string) bool {
	x, y := figure.Firm(a), figure.Firm(b)
	lacks := func(own, others []figure.Figure) bool {
		return slices.ContainsFunc(own, func(f figure.Figure) bool { return !f.Among(others) })
	}
	if len(x) > 0 && len(y) > 0 {
		return lacks(x, y) && (lacks(y, x) || len(x) == len(y)) || lacks(y, x) && len(x) == len(y)
	}
	return max(match.Overlap(a, b), match.Overlap(b, a)) < 1
}
