package step

import (
	"context"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gloss/gloss/internal/lm"
)

const forkTemperature = 0.7

type meterKey struct{}

// MeterOf returns the meter of the fork whose context this is, or nil.
func MeterOf(ctx context.Context) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	return m
}

// Fork calls walk with n copies of the run at once, so that the model batches their
// requests. The first is greedy, and the others sample. They share the run's rounds and
// passages, and must change neither.
func (r *Run) Fork(ctx context.Context, n int, walk func(ctx context.Context, i int, fork *Run) error) error {
	group, ctx := errgroup.WithContext(ctx)
	meters, started := make([]*Meter, n), time.Now()
	for i := range n {
		r.forks++
		fork := *r
		fork.Meter, fork.forked = &Meter{}, true
		fork.Emit = func(e Event) { r.Emit(Event{Stage: e.Stage, Notice: e.Notice}) }
		if meters[i] = fork.Meter; i > 0 {
			fork.temperature, fork.Seed = forkTemperature, uint32(rand.NewPCG(uint64(r.Seed), uint64(r.forks)).Uint64())
		}
		group.Go(func() error { return walk(context.WithValue(ctx, meterKey{}, fork.Meter), i, &fork) })
	}
	err := group.Wait()
	r.Meter.absorb(meters, time.Since(started))
	return err
}

// varied lets a fork's reply differ from the others'.
func (r *Run) varied(request lm.Request) lm.Request {
	request.Temperature, request.Seed = r.temperature, r.Seed
	return request
}
