package answer

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/verify"
)

// complete gives an outcome its kind, and what a person should see beside it: the clauses that
// its evidence refers to and, for keywords, the passages that hold them.
func (a asker) complete(ctx context.Context, kind plan.Kind, out outcome.Outcome) (outcome.Outcome, error) {
	if out.Kind = kind; out.Best().Cause == verify.NotComputed || out.OverRows() {
		out.Kind = plan.Collection
	} else if kind == plan.Collection && (out.Best().Stands() || slices.ContainsFunc(out.Best().Rests, func(s evidence.Sentence) bool { return s.Table != nil })) {
		out.Kind = plan.Fact // the source gives the figure itself, or the question names one row
	}
	var shown []evidence.Citation
	for _, d := range out.Decisions {
		if d.Stands() && !d.Denies() {
			shown = append(shown, evidence.Cite(d.Rests)...)
		}
	}
	for _, quote := range shown {
		clauses, err := gather.Referred(ctx, a.Env, quote)
		if err != nil {
			return out, err
		}
		for _, c := range clauses {
			out.Asides = append(out.Asides, evidence.Aside{Relation: evidence.Referred, Citation: c})
		}
	}
	if kind == plan.Keywords {
		for _, p := range gather.Matching(a.question, a.found) {
			out.Asides = append(out.Asides, evidence.Aside{Relation: evidence.Matches, Citation: p.Whole()})
		}
	}
	out.Asides = slices.DeleteFunc(out.Asides, func(aside evidence.Aside) bool {
		repeats := aside.Relation != evidence.Candidate && slices.ContainsFunc(shown, aside.Overlaps)
		shown = append(shown, aside.Citation)
		return repeats
	})
	return out, nil
}
