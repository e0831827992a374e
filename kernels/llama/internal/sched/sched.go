// Package sched shares one KV cache between concurrent jobs.
//
// It guarantees that tokens common to several prompts are computed once,
// whether the jobs arrive together or one after another; that an admitted job
// never runs out of cells; and that a cancelled job frees what it held, but for
// its Public start.
//
// One goroutine owns the backend. Each turn of its loop admits what fits, puts
// the next tokens of every running job into one batch, computes it, and hands
// each job its logits. A finished job's sequence stays in the cache, for later
// prompts to fork, until its cells are needed.
package sched

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

// Backend is a unified KV cache and the model that fills it.
type Backend interface {
	// Add puts a token, shared by seqs, into the next batch.
	Add(token int32, pos int, seqs []int32, logits bool)
	// Decode computes the batch and empties it, or stops when ctx ends.
	Decode(ctx context.Context) error
	// Logits returns those of the last batch's i'th token.
	Logits(i int) []float32
	// Fork makes the empty sequence to share the first n cells of from.
	Fork(from, to int32, n int)
	// Truncate keeps the first n cells of a sequence.
	Truncate(seq int32, n int)
	// Save and Restore turn a sequence into bytes and back.
	Save(seq int32) []byte
	Restore(seq int32, state []byte) bool
}

// Limits are the backend's sizes.
type Limits struct {
	Cells, Sequences, Batch int
	// Drafts is the size that a step is filled up to with guessed tokens.
	Drafts int
}

// A Job is a prompt and what to do with the logits after it. Its functions run
// on the scheduler's goroutine, so they must be quick and must not block.
type Job struct {
	Prompt []int32
	// Max is the most tokens that Next may ask to append.
	Max int
	// Next reads the logits after the last token, without changing them, and
	// returns the token to append or false to finish.
	Next func(logits []float32) (token int32, more bool)
	// Guess, if set, proposes up to n tokens to follow the given ones. They are
	// computed in the same step, and kept as far as Next agrees.
	Guess func(tokens []int32, n int) []int32
	// Prefix, if set, is a start of the prompt whose state outlives the process.
	Prefix *Prefix
	// Fresh shares no cell with another job.
	Fresh bool
	// Jobs of different Realms share only what both call Public: that many leading tokens.
	Realm  string
	Public int
}

// Prefix keeps the state of a prompt's first Len tokens somewhere lasting.
type Prefix struct {
	Len  int
	Load func() []byte // nil if nothing was saved
	Save func([]byte)
}

// Work counts what was computed for a job. A shared token is charged to one job.
type Work struct {
	Read, Reused int // prompt tokens that were computed, and that were not
	Tokens       int // all tokens computed, rejected guesses included
	Attended     int // cells that those tokens attended to
	Outputs      int // tokens whose logits were computed
}

// ErrClosed is the result of jobs that a closing scheduler did not finish.
var ErrClosed = errors.New("the model was closed")

// Scheduler runs jobs on a Backend. It is safe for concurrent use.
type Scheduler struct {
	limits  Limits
	arrive  chan []*task
	closing context.Context
	close   context.CancelFunc
	done    sync.WaitGroup
	pace    pace

	// Owned by the loop.
	cache   *cache
	waiting []*task
	running []*task
}

// New starts a scheduler, which owns b until Close returns.
func New(b Backend, l Limits) *Scheduler {
	s := &Scheduler{limits: l, arrive: make(chan []*task), cache: newCache(b, l.Sequences)}
	s.closing, s.close = context.WithCancel(context.Background())
	s.done.Go(s.loop)
	return s
}

// Close stops the loop. Unfinished jobs fail with ErrClosed.
func (s *Scheduler) Close() {
	s.close()
	s.done.Wait()
}

// Run does the jobs, together as far as they fit and in waves beyond that. When
// ctx ends it returns at once; the jobs' functions may still be called for one
// more step.
func (s *Scheduler) Run(ctx context.Context, jobs ...Job) ([]Work, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finished := make(chan error, len(jobs))
	tasks := make([]*task, len(jobs))
	for i, job := range jobs {
		if len(job.Prompt) == 0 || len(job.Prompt)+job.Max > s.limits.Cells {
			return nil, fmt.Errorf("a job of %d+%d tokens cannot run in %d cells", len(job.Prompt), job.Max, s.limits.Cells)
		}
		tasks[i] = newTask(ctx, job, finished)
	}
	select {
	case s.arrive <- tasks:
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.closing.Done():
		return nil, ErrClosed
	}
	for range tasks {
		select {
		case err := <-finished:
			if err != nil {
				return nil, err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	work := make([]Work, len(tasks))
	for i, t := range tasks {
		work[i] = t.work
		work[i].Reused = len(t.Prompt) - t.work.Read
	}
	return work, nil
}

func (s *Scheduler) loop() {
	for s.receive() {
		s.retire(func(t *task) error { return t.ctx.Err() })
		s.admit()
		if len(s.running) > 0 {
			s.step()
		}
	}
	s.retire(func(*task) error { return ErrClosed })
}

// receive takes in the jobs that have arrived, and waits for some if there is
// nothing else to do. It returns false when the scheduler is closing.
func (s *Scheduler) receive() bool {
	if len(s.waiting)+len(s.running) == 0 {
		select {
		case s.waiting = <-s.arrive:
		case <-s.closing.Done():
		}
	}
	for {
		select {
		case tasks := <-s.arrive:
			s.waiting = append(s.waiting, tasks...)
		default:
			return s.closing.Err() == nil
		}
	}
}
