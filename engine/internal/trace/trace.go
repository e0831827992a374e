// Package trace records a question's way: its events, rounds and cost, and its deadline.
package trace

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gloss/gloss/engine/internal/evidence"
)

// The stages, as events and costs name them.
const (
	Load      = "load"
	FollowUp  = "followup"
	Plan      = "plan"
	Retrieve  = "retrieve"
	Shortlist = "shortlist"
	Expand    = "expand"
	Rerank    = "rerank"
	Note      = "note"
	Answer    = "answer"
	Judge     = "judge"
	Rewrite   = "rewrite"
)

// Parts of Shortlist.
const (
	Links = "links"
	Prune = "prune"
)

// Optional lists what a question can do without.
var Optional = []string{Shortlist, Links, Prune, Expand, Rerank, Note, Judge, Rewrite}

// Event reports that a stage has begun or, with a Round, what it has produced.
type Event struct {
	Stage  string
	Round  *evidence.Round
	Notice string // something that the user should know
	// Rewrite is a follow-up as it will be asked.
	Rewrite string
	// Done and Total count the parts of a long stage.
	Done, Total int
}

// A Trace belongs to one goroutine; see Fork.
type Trace struct {
	*Meter
	Emit func(Event)
	// Deadline, if set, is what the work is fitted to.
	Deadline time.Time
	Rounds   []*evidence.Round
	// Ranking is the question's own, as far as it is known.
	Ranking []*evidence.Passage
}

// Begin announces a stage and times it until the returned function is called.
func (t *Trace) Begin(stage string) (end func()) {
	t.Emit(Event{Stage: stage})
	return t.Enter(stage)
}

// Record keeps and announces a round.
func (t *Trace) Record(round *evidence.Round) *evidence.Round {
	t.Rounds = append(t.Rounds, round)
	t.Emit(Event{Stage: Shortlist, Round: round})
	return round
}

// Leading returns the best few passages that are known so far.
func (t *Trace) Leading() []*evidence.Passage {
	const few = 3
	best := t.Ranking
	if len(t.Rounds) > 0 {
		best = evidence.ByRelevance(t.Rounds[0].Passages)
	}
	return best[:min(len(best), few)]
}

// Coverage counts the index's passages and documents that were put before the generator.
func (t *Trace) Coverage() (passages, documents int) {
	var read []*evidence.Passage
	seen := map[int64]bool{}
	for _, round := range t.Rounds {
		for _, p := range evidence.Without(round.Passages, read...) {
			read, passages, seen[p.Doc] = append(read, p), passages+1+p.Added, true
		}
	}
	return passages, len(seen)
}

// Timed returns a context that ends at the Deadline, if there is one.
func (t *Trace) Timed(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.Deadline.IsZero() {
		return ctx, func() {}
	}
	return context.WithDeadline(ctx, t.Deadline)
}

type meterKey struct{}

// MeterOf returns the meter of the fork whose context this is, or nil.
func MeterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

// Fork calls walk n times at once, each with a trace of its own, whose cost t then takes over.
func (t *Trace) Fork(ctx context.Context, n int, walk func(ctx context.Context, i int, fork *Trace) error) error {
	group, ctx := errgroup.WithContext(ctx)
	meters, started := make([]*Meter, n), time.Now()
	for i := range n {
		meters[i] = &Meter{}
		fork := &Trace{Meter: meters[i], Deadline: t.Deadline, Emit: func(e Event) { t.Emit(Event{Stage: e.Stage, Notice: e.Notice}) }}
		group.Go(func() error { return walk(context.WithValue(ctx, meterKey{}, fork.Meter), i, fork) })
	}
	err := group.Wait()
	t.absorb(meters, time.Since(started))
	return err
}
