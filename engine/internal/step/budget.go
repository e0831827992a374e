package step

import (
	"context"
	"math"
	"time"

	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// Work is what a generator is expected to do: tokens to read, and steps of writing.
type Work struct{ Read, Steps int }

// What the ways of answering take beside their passages: a little over the means on tuning
// questions, with the judge's time counted in.
var (
	Fast        = Work{Read: 130, Steps: 24}
	Normal      = Work{Read: 330, Steps: 70}
	Deep        = Work{Read: 8000, Steps: 800}
	SecondRound = Work{Read: 600, Steps: 90}
	// Further queries, and then a normal answer.
	expandedWork = Work{Read: 900, Steps: 110}
)

const leadingPassages = 3

// Affords reports whether there is time for some work, and for reading some passages. A
// local model that has never been timed affords nothing, and a server everything.
func (r *Run) Affords(ctx context.Context, w Work, passages ...*Passage) bool {
	if r.Deadline.IsZero() {
		return true
	}
	model, err := r.Models.Language(ctx, models.Generator)
	timed, ok := model.(lm.Timed)
	if err != nil || !ok {
		return true // the work itself meets the error
	}
	speed, local := timed.Speed()
	if !local {
		return true
	}
	var read string
	for _, p := range passages {
		read += p.Label() + ": " + p.Shown + "\n"
	}
	before, _ := model.Room([]lm.Part{{Role: lm.User}})
	after, _ := model.Room([]lm.Part{{Role: lm.User, Text: read}})
	need := time.Duration(w.Read+before-after)*speed.Read + time.Duration(w.Steps)*speed.Step
	return speed.Read > 0 && speed.Step > 0 && need < time.Until(r.Deadline)
}

// Timed returns a context that ends at the run's Deadline, if it has one.
func (r *Run) Timed(ctx context.Context) (context.Context, context.CancelFunc) {
	if r.Deadline.IsZero() {
		return ctx, func() {}
	}
	return context.WithDeadline(ctx, r.Deadline)
}

// InTime calls answer. If the Deadline comes first, and nothing is supported by then, the
// outcome is late, and quotes the leading passages.
func (r *Run) InTime(ctx context.Context, answer func(context.Context) (Outcome, error)) (_ Outcome, late bool, _ error) {
	timed, cancel := r.Timed(ctx)
	defer cancel()
	outcome, err := answer(timed)
	if err == nil || timed.Err() == nil || ctx.Err() != nil {
		return outcome, false, err
	} else if outcome.Best().Verdict == verify.Supported {
		return outcome, false, nil
	}
	s := Sentence{Verdict: verify.Unchecked, Support: math.NaN()}
	for _, p := range r.Leading() {
		s.Citations = append(s.Citations, p.Whole())
	}
	return Outcome{Sentences: []Sentence{s}}, true, nil
}

// Leading returns the best few passages that are known so far.
func (r *Run) Leading() []*Passage {
	best := r.leading
	if len(r.Rounds) > 0 {
		best = byRelevance(r.Rounds[0].Passages)
	}
	return best[:min(len(best), leadingPassages)]
}
