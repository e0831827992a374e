package sched

// admit starts waiting tasks, in order, for as long as a sequence and all the
// cells that they could need can be reserved.
func (s *Scheduler) admit() {
	for len(s.waiting) > 0 {
		t := s.waiting[0]
		// The last token is always computed, since the cache keeps no logits.
		reusable := t.Prompt[:len(t.Prompt)-1]
		if t.Fresh {
			reusable = nil
		}
		if t.seq = s.cache.acquire(reusable, t.Realm, t.Public); t.seq == nil {
			return
		}
		if !s.reserve(t) {
			s.cache.release(t.seq)
			t.seq = nil
			return
		}
		s.waiting, s.running = s.waiting[1:], append(s.running, t)
	}
}

// reserve makes room for t beside the running tasks, and loads its saved prefix
// if the cache lacks it.
func (s *Scheduler) reserve(t *task) bool {
	var state []byte
	if p := t.Prefix; p != nil && !t.Fresh && len(t.seq.cells) < p.Len {
		if state = p.Load(); state != nil {
			s.cache.truncate(t.seq, 0)
		}
		t.unsaved = !s.savingAlready(t)
	}
	var others []*task
	if state == nil { // a restored prefix is shared with no task that is under way
		others = s.running
	}
	need := cellsNeeded(t, others)
	for i, r := range s.running {
		need += cellsNeeded(r, s.running[:i])
	}
	for s.cache.taken+need > s.limits.Cells {
		if !s.cache.evict() {
			return false
		}
	}
	if state != nil && s.cache.restore(t.seq, t.Prompt[:t.Prefix.Len], state) {
		t.unsaved = false
	}
	return true
}

// savingAlready reports whether a running task will save t's prefix.
func (s *Scheduler) savingAlready(t *task) bool {
	for _, r := range s.running {
		if r.unsaved && r.Prefix.Len == t.Prefix.Len && common(r.Prompt, t.Prompt) >= t.Prefix.Len {
			return true
		}
	}
	return false
}

// cellsNeeded is the most cells that t can still take, less those that it will
// share with an earlier task. Tasks at one tip move through their common tokens
// in the same batches, so those are counted once.
func cellsNeeded(t *task, earlier []*task) int {
	shared := 0
	for _, e := range earlier {
		if !t.Fresh && !e.Fresh && e.seq.tip() == t.seq.tip() {
			shared = max(shared, t.shared(e))
		}
	}
	return len(t.todo()) - shared + t.spare()
}
