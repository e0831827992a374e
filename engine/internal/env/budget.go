package env

import (
	"context"
	"time"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// Work is what a generator is expected to do: tokens to read, and steps of writing.
type Work struct{ Read, Steps int }

// What the ways of answering take beside their passages: a little over the means on tuning
// questions, with the judge's time counted in.
var (
	Fast        = Work{Read: 220, Steps: 24}
	Normal      = Work{Read: 280, Steps: 28}
	Deep        = Work{Read: 8000, Steps: 500}
	SecondRound = Work{Read: 1000, Steps: 80}
	// Expanded is further queries, and then a normal answer.
	Expanded = Work{Read: 850, Steps: 70}
)

// Affords reports whether there is time for some work, and for reading some passages. A
// local model that has never been timed affords nothing, and a server everything.
func (e Env) Affords(ctx context.Context, w Work, passages ...*evidence.Passage) bool {
	if e.Trace.Deadline.IsZero() {
		return true
	}
	model, err := e.Models.Language(ctx, models.Generator)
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
		read += evidence.Join(p.Shown()) + "\n"
	}
	before, _ := model.Room([]lm.Part{{Role: lm.User}})
	after, _ := model.Room([]lm.Part{{Role: lm.User, Text: read}})
	need := time.Duration(w.Read+before-after)*speed.Read + time.Duration(w.Steps)*speed.Step
	return speed.Read > 0 && speed.Step > 0 && need < time.Until(e.Trace.Deadline)
}
