package sched

// cell mirrors one cell of the backend's cache. Sequences that share a prefix
// point to the same cells, which makes them a tree.
type cell struct{ holders int }

// sequence mirrors one of the backend's sequence ids.
type sequence struct {
	id     int32
	tokens []int32
	cells  []*cell // one for each token
	realm  string
	busy   bool
	used   int // the cache's clock when it was last released or forked
}

// tip is the last cell, or nil. Sequences with one tip are equal throughout.
func (q *sequence) tip() *cell {
	if len(q.cells) == 0 {
		return nil
	}
	return q.cells[len(q.cells)-1]
}

// cache keeps the books of the backend's cells.
type cache struct {
	Backend
	seqs  []*sequence
	taken int // cells that some sequence holds
	clock int
}

func newCache(b Backend, sequences int) *cache {
	c := &cache{Backend: b}
	for id := range int32(sequences) {
		c.seqs = append(c.seqs, &sequence{id: id})
	}
	return c
}

// extend notes that q holds one more cell.
func (c *cache) extend(q *sequence, token int32, at *cell) {
	if at.holders++; at.holders == 1 {
		c.taken++
	}
	q.tokens, q.cells = append(q.tokens, token), append(q.cells, at)
}

// truncate keeps the first n cells of q.
func (c *cache) truncate(q *sequence, n int) {
	if n >= len(q.cells) {
		return
	}
	c.Truncate(q.id, n)
	for _, at := range q.cells[n:] {
		if at.holders--; at.holders == 0 {
			c.taken--
		}
	}
	q.tokens, q.cells = q.tokens[:n], q.cells[:n]
}

func (c *cache) release(q *sequence) {
	c.clock++
	q.busy, q.used = false, c.clock
}

// idlest returns the idle sequence, among those that ok accepts, that has gone
// unused the longest, or nil.
func (c *cache) idlest(ok func(*sequence) bool) (oldest *sequence) {
	for _, q := range c.seqs {
		if !q.busy && ok(q) && (oldest == nil || q.used < oldest.used) {
			oldest = q
		}
	}
	return oldest
}

// evict empties the idlest sequence that holds anything, if there is one.
func (c *cache) evict() bool {
	q := c.idlest(func(q *sequence) bool { return len(q.cells) > 0 })
	if q != nil {
		c.truncate(q, 0)
	}
	return q != nil
}

// acquire returns a sequence that holds as long a start of tokens as any in
// the cache does, or nil if all sequences are busy. Of another realm's, only the
// public tokens count.
func (c *cache) acquire(tokens []int32, realm string, public int) *sequence {
	q := c.idlest(func(q *sequence) bool { return len(q.cells) == 0 })
	if q == nil {
		q = c.idlest(func(*sequence) bool { return true })
	}
	if q == nil {
		return nil
	}
	held := func(by *sequence) int {
		if by.realm != realm {
			return min(common(by.tokens, tokens), public)
		}
		return common(by.tokens, tokens)
	}
	from, n := q, held(q)
	for _, other := range c.seqs {
		if m := held(other); m > n {
			from, n = other, m
		}
	}
	q.busy, q.realm = true, realm
	if from == q {
		c.truncate(q, n)
		return q
	}
	c.truncate(q, 0)
	c.Fork(from.id, q.id, n)
	for i := range n {
		c.extend(q, from.tokens[i], from.cells[i])
	}
	return q
}

// restore replaces what q holds with the saved state of tokens.
func (c *cache) restore(q *sequence, tokens []int32, state []byte) bool {
	c.truncate(q, 0)
	if !c.Restore(q.id, state) {
		c.Truncate(q.id, 0)
		return false
	}
	for _, token := range tokens {
		c.extend(q, token, new(cell))
	}
	return true
}

// save returns the state of the first n cells of q, or nil if there is no idle
// sequence to gather them in.
func (c *cache) save(q *sequence, n int) []byte {
	part := c.acquire(q.tokens[:n], q.realm, n)
	if part == nil {
		return nil
	}
	defer c.release(part)
	return c.Save(part.id)
}
