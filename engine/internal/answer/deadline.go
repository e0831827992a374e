package answer

import (
	"context"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
)

// InTime calls a strategy. If the deadline comes first, and nothing is supported by then, the
// outcome is Late.
func InTime(ctx context.Context, t *trace.Trace, strategy func(context.Context) (outcome.Outcome, error)) (outcome.Outcome, error) {
	timed, cancel := t.Timed(ctx)
	defer cancel()
	out, err := strategy(timed)
	if err == nil || timed.Err() == nil || ctx.Err() != nil {
		return out, err
	} else if out.Best().Verdict == verify.Supported {
		return out, nil
	}
	late := outcome.Outcome{Late: true}
	for _, p := range t.Leading() {
		late.Asides = append(late.Asides, evidence.Aside{Relation: evidence.Matches, Citation: p.Whole()})
	}
	return late, nil
}
