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

// realmAt is the realm of the token at a position. Public ones have none.
func (t *task) realmAt(pos int) string {
	if pos < t.Public {
		return ""
	}
	return t.Realm
}

// shared counts the next tokens that t and another task, at one tip, compute together.
func (t *task) shared(other *task) (n int) {
	for most, at := common(t.todo(), other.todo()), len(t.seq.cells); n < most && t.realmAt(at+n) == other.realmAt(at+n); {
		n++
	}
	return n
}

// retire removes the tasks that are done, or for which failure gives an error.
// A finished task leaves its cells to be forked; a failed one frees them, but for
// the public ones, or a run of short deadlines would never get past the instructions.
func (s *Scheduler) retire(failure func(*task) error) {
	gone := func(t *task) bool {
		var err error
		if !t.done {
			if err = failure(t); err == nil {
				return false
			}
		}
		if t.seq != nil {
			if t.Fresh {
				s.cache.truncate(t.seq, 0)
			} else if err != nil {
				s.cache.truncate(t.seq, t.Public)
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
