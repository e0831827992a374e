package sched

import (
	"context"
	"slices"
	"sync/atomic"
	"time"
)

// entry is one token of a batch.
type entry struct {
	token  int32
	pos    int
	cell   *cell
	seqs   []int32
	logits bool
}

// edge names a node of the prefix tree by its parent, its token and that token's realm.
type edge struct {
	parent *cell
	token  int32
	realm  string
}

// batch is the part of the prefix tree that one step computes.
type batch struct {
	entries []entry
	nodes   map[edge]int
	members []member
}

// member is a task's share of a batch.
type member struct {
	*task
	before  int     // cells that it held
	guesses []int32 // tokens put in after its own
	outputs []int   // entries with its logits: the last of its own tokens, then each guess
}

// step computes one batch and moves its tasks on.
func (s *Scheduler) step() {
	b := s.plan()
	for _, e := range b.entries {
		s.cache.Add(e.token, e.pos, e.seqs, e.logits)
	}
	started := time.Now()
	if err := s.decode(b); err != nil {
		for _, m := range b.members {
			s.cache.truncate(m.seq, m.before)
		}
		s.retire(func(t *task) error {
			switch {
			case s.closing.Err() != nil:
				return ErrClosed
			case t.ctx.Err() != nil:
				return t.ctx.Err()
			case slices.ContainsFunc(b.members, func(m member) bool { return m.task == t }):
				return err
			}
			return nil
		})
		return
	}
	s.pace.note(len(b.entries), time.Since(started))
	for _, m := range b.members {
		s.advance(m)
	}
	s.retire(func(*task) error { return nil })
}

// plan fills a batch. Tasks that are writing go first, so that someone else's
// long prompt does not stall them.
func (s *Scheduler) plan() *batch {
	b := &batch{nodes: map[edge]int{}}
	var writing, reading []*task
	guessers := 0
	for _, t := range s.running {
		if len(t.tokens) == len(t.Prompt) {
			reading = append(reading, t)
			continue
		}
		writing = append(writing, t)
		if t.Guess != nil {
			guessers++
		}
	}
	// A step of a few tokens is bound by memory, so guesses ride almost free.
	free := min(s.limits.Drafts, s.limits.Batch) - len(writing)
	for _, t := range writing {
		var guesses []int32
		if t.Guess != nil {
			if n := min((free+guessers-1)/guessers, t.spare()); n > 0 {
				guesses = t.Guess(t.tokens, n)
			}
			free, guessers = free-len(guesses), guessers-1
		}
		s.place(b, t, guesses)
	}
	for _, t := range reading {
		s.place(b, t, nil)
	}
	return b
}

// place puts as many of t's next tokens into b as fit. A token that another
// task has already put there, after the same cells, takes no more room.
func (s *Scheduler) place(b *batch, t *task, guesses []int32) {
	m := member{task: t, before: len(t.seq.cells), guesses: guesses}
	for _, token := range slices.Concat(t.todo(), guesses) {
		pos := len(t.seq.cells)
		key := edge{t.seq.tip(), token, t.realmAt(pos)}
		i, shared := b.nodes[key]
		if !shared || t.Fresh {
			if i = len(b.entries); i == s.limits.Batch {
				break
			}
			b.entries = append(b.entries, entry{token: token, pos: pos, cell: new(cell)})
			if !t.Fresh {
				b.nodes[key] = i
			}
			t.work.Tokens++
			t.work.Attended += pos + 1
			if pos < len(t.Prompt) {
				t.work.Read++
			}
		}
		e := &b.entries[i]
		e.seqs = append(e.seqs, t.seq.id)
		s.cache.extend(t.seq, token, e.cell)
		if pos >= len(t.tokens)-1 {
			if !e.logits {
				t.work.Outputs++
			}
			e.logits, m.outputs = true, append(m.outputs, i)
		}
	}
	if len(t.seq.cells) > m.before {
		b.members = append(b.members, m)
	}
}

// decode computes b, and gives up once nobody is waiting for any of it.
func (s *Scheduler) decode(b *batch) error {
	ctx, abort := context.WithCancel(s.closing)
	defer abort()
	var wanted atomic.Int32
	wanted.Store(int32(len(b.members)))
	for _, m := range b.members {
		defer context.AfterFunc(m.ctx, func() {
			if wanted.Add(-1) == 0 {
				abort()
			}
		})()
	}
	return s.cache.Decode(ctx)
}

// advance hands a member its logits for as long as its guesses were right, and
// drops the cells of the rest.
func (s *Scheduler) advance(m member) {
	if m.unsaved && len(m.seq.cells) >= m.Prefix.Len {
		if state := s.cache.save(m.seq, m.Prefix.Len); state != nil {
			m.Prefix.Save(state)
		}
		m.unsaved = false
	}
	for k, i := range m.outputs {
		valid := len(m.tokens)
		token, more := m.Next(s.cache.Logits(i))
		if m.done = !more || m.spare() == 0; !m.done {
			m.tokens = append(m.tokens, token)
		}
		if m.done || k == len(m.outputs)-1 || token != m.guesses[k] {
			s.cache.truncate(m.seq, valid)
			return
		}
	}
}
