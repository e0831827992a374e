package sched

import (
	"sync"
	"time"
)

// A batch of readingBatch tokens or more is bound by arithmetic, and one of up to
// writingBatch by memory.
const readingBatch, writingBatch = 32, 4

// pace is a moving average of what steps take.
type pace struct {
	mu         sync.Mutex
	read, step time.Duration
}

func (p *pace) note(tokens int, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case tokens >= readingBatch:
		blend(&p.read, took/time.Duration(tokens), 4)
	case tokens <= writingBatch:
		blend(&p.step, took, 16)
	}
}

func blend(mean *time.Duration, latest, span time.Duration) {
	if *mean == 0 {
		*mean = latest
	}
	*mean += (latest - *mean) / span
}

// Pace returns what a token of a prompt and a step of writing have lately taken, or 0.
func (s *Scheduler) Pace() (read, step time.Duration) {
	s.pace.mu.Lock()
	defer s.pace.mu.Unlock()
	return s.pace.read, s.pace.step
}
