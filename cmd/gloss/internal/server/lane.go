package server

import (
	"context"
	"net/http"
	"sync/atomic"
)

// The lanes. Work that takes seconds has its own, so that a search never waits behind it.
const (
	slow    = "slow"
	quick   = "quick"
	listing = "listing" // each holds the list of all files
	writing = "writing"
)

// A lane lets some requests run, and some more wait in the order in which they came.
type lane struct {
	running chan struct{}
	room    int64
	inside  atomic.Int64 // running or waiting
}

func newLanes(parallel int) map[string]*lane {
	lanes := map[string]*lane{}
	for name, size := range map[string]struct{ running, waiting int }{slow: {parallel, 12}, quick: {4, 32}, listing: {1, 64}, writing: {1, 4}} {
		lanes[name] = &lane{running: make(chan struct{}, size.running), room: int64(size.running + size.waiting)}
	}
	return lanes
}

// enter returns when it is the caller's turn, or at once if the lane is full. It calls
// waiting first if there is a wait.
func (l *lane) enter(ctx context.Context, waiting func()) (leave func(), _ error) {
	if l.inside.Add(1) > l.room {
		l.inside.Add(-1)
		return nil, refuse(http.StatusTooManyRequests, "the queue is full, with %d requests: try again shortly", l.room)
	}
	if len(l.running) == cap(l.running) {
		waiting()
	}
	select {
	case l.running <- struct{}{}:
		return func() { <-l.running; l.inside.Add(-1) }, nil
	case <-ctx.Done():
		l.inside.Add(-1)
		return nil, ctx.Err()
	}
}
