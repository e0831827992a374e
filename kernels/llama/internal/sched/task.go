package sched

import (
	"context"
	"slices"
)

// task is a Job on its way through the scheduler.
type task struct {
	Job
	ctx      context.Context
	finished chan<- error // has room for the result

	tokens  []int32   // the prompt, and what Next has appended
	seq     *sequence // holds a start of tokens; nil until admitted
	unsaved bool      // the Prefix is to be saved once it is computed
	done    bool
	work    Work
}

func newTask(ctx context.Context, job Job, finished chan<- error) *task {
	return &task{Job: job, ctx: ctx, finished: finished, tokens: slices.Clone(job.Prompt)}
}

// todo returns the tokens that are not yet in the cache.
func (t *task) todo() []int32 { return t.tokens[len(t.seq.cells):] }

// spare is the number of tokens that Next may still append.
func (t *task) spare() int { return len(t.Prompt) + t.Max - len(t.tokens) }

// retire removes the tasks that are done, or for which failure gives an error.
// A finished task leaves its cells to be forked; a failed one frees them.
func (s *Scheduler) retire(failure func(*task) error) {
	gone := func(t *task) bool {
		var err error
		if !t.done {
			if err = failure(t); err == nil {
				return false
			}
		}
		if t.seq != nil {
			if err != nil || t.Fresh {
				s.cache.truncate(t.seq, 0)
			}
			s.cache.release(t.seq)
		}
		t.finished <- err
		return true
	}
	s.waiting = slices.DeleteFunc(s.waiting, gone)
	s.running = slices.DeleteFunc(s.running, gone)
}

// common is the length of the longest prefix of both a and b.
func common(a, b []int32) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
