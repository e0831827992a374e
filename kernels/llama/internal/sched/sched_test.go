package sched

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// fakeCache is a strict Backend. Its one logit is a hash of every token that
// the position attends to, so any mix-up of cells changes the result.
type fakeCache struct {
	limits   Limits
	seqs     map[int32][]*int32
	batch    []entry
	logits   map[int]float32
	computed int
	steps    int
	onDecode func(context.Context) error
}

func newFake(l Limits) *fakeCache { return &fakeCache{limits: l, seqs: map[int32][]*int32{}} }

func hash(tokens []int32) int32 {
	h := int32(7)
	for _, t := range tokens {
		h = (h*31 + t + 1) % 100003
	}
	return h
}

func (f *fakeCache) tokens(seq int32) (tokens []int32) {
	for _, c := range f.seqs[seq] {
		tokens = append(tokens, *c)
	}
	return tokens
}

func (f *fakeCache) cells() int {
	distinct := map[*int32]bool{}
	for _, cells := range f.seqs {
		for _, c := range cells {
			distinct[c] = true
		}
	}
	return len(distinct)
}

func (f *fakeCache) Add(token int32, pos int, seqs []int32, logits bool) {
	f.batch = append(f.batch, entry{token: token, pos: pos, seqs: seqs, logits: logits})
}

func (f *fakeCache) Decode(ctx context.Context) error {
	batch := f.batch
	f.batch, f.logits = nil, map[int]float32{}
	for i, e := range batch {
		for _, seq := range e.seqs {
			if len(f.seqs[seq]) != e.pos {
				return fmt.Errorf("position %d follows %d cells", e.pos, len(f.seqs[seq]))
			}
			f.seqs[seq] = append(f.seqs[seq], &e.token)
		}
		if e.logits {
			f.logits[i] = float32(hash(f.tokens(e.seqs[0])))
		}
	}
	f.computed += len(batch)
	f.steps++
	if len(batch) == 0 || len(batch) > f.limits.Batch || f.cells() > f.limits.Cells {
		return fmt.Errorf("a batch of %d tokens and %d cells breaks %+v", len(batch), f.cells(), f.limits)
	}
	if f.onDecode != nil {
		return f.onDecode(ctx)
	}
	return nil
}

func (f *fakeCache) Logits(i int) []float32 { return []float32{f.logits[i]} }
func (f *fakeCache) Fork(from, to int32, n int) {
	f.seqs[to] = append(f.seqs[to], f.seqs[from][:n]...)
}
func (f *fakeCache) Truncate(seq int32, n int) { f.seqs[seq] = f.seqs[seq][:min(n, len(f.seqs[seq]))] }
func (f *fakeCache) Save(seq int32) []byte {
	state, _ := json.Marshal(f.tokens(seq))
	return state
}
func (f *fakeCache) Restore(seq int32, state []byte) bool {
	var cells []*int32
	err := json.Unmarshal(state, &cells)
	f.seqs[seq] = cells
	return err == nil
}

// writer returns a job that records n+1 logits and appends n tokens.
func writer(prompt []int32, n int, got *[]int32) Job {
	return Job{Prompt: prompt, Max: n, Next: func(logits []float32) (int32, bool) {
		*got = append(*got, int32(logits[0]))
		return int32(logits[0]) % 3, true
	}}
}

// alone is what writer records when nothing is shared, guessed or cached.
func alone(prompt []int32, n int) (want []int32) {
	tokens := slices.Clone(prompt)
	for range n + 1 {
		want = append(want, hash(tokens))
		tokens = append(tokens, hash(tokens)%3)
	}
	return want
}

func start(t *testing.T, l Limits) (*Scheduler, *fakeCache) {
	f := newFake(l)
	s := New(f, l)
	t.Cleanup(s.Close)
	return s, f
}

func TestAnyMixOfJobsEqualsEachAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := Limits{
			Cells: rapid.IntRange(24, 80).Draw(t, "cells"), Sequences: rapid.IntRange(1, 6).Draw(t, "sequences"),
			Batch: rapid.IntRange(1, 20).Draw(t, "batch"), Drafts: rapid.IntRange(0, 8).Draw(t, "drafts"),
		}
		s := New(newFake(l), l)
		defer s.Close()
		stem := rapid.SliceOfN(rapid.Int32Range(0, 1), 10, 10).Draw(t, "stem")
		var saved []byte
		prefix := &Prefix{Len: 4, Load: func() []byte { return saved }, Save: func(b []byte) { saved = b }}

		var callers sync.WaitGroup
		failures := make(chan error, 100)
		for range rapid.IntRange(1, 5).Draw(t, "callers") {
			jobs := make([]Job, rapid.IntRange(1, 8).Draw(t, "jobs"))
			got := make([][]int32, len(jobs))
			for i := range jobs {
				n := rapid.IntRange(0, 10).Draw(t, "shared")
				prompt := slices.Concat(stem[:n], rapid.SliceOfN(rapid.Int32Range(0, 2), 1, 6).Draw(t, "own"))
				jobs[i] = writer(prompt, rapid.IntRange(0, 8).Draw(t, "max"), &got[i])
				jobs[i].Fresh = rapid.IntRange(0, 9).Draw(t, "fresh") == 0
				jobs[i].Realm, jobs[i].Public = rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "realm"), min(n, prefix.Len)
				if guess := rapid.SliceOfN(rapid.Int32Range(0, 2), 0, 4).Draw(t, "guess"); len(guess) > 0 {
					jobs[i].Guess = func(_ []int32, n int) []int32 { return guess[:min(n, len(guess))] }
				}
				if n >= prefix.Len {
					jobs[i].Prefix = prefix
				}
			}
			callers.Go(func() {
				if _, err := s.Run(context.Background(), jobs...); err != nil {
					failures <- err
					return
				}
				for i, job := range jobs {
					if want := alone(job.Prompt, job.Max); !slices.Equal(got[i], want) {
						failures <- fmt.Errorf("prompt %v: got %v, want %v", job.Prompt, got[i], want)
					}
				}
			})
			if rapid.Bool().Draw(t, "wait") {
				callers.Wait()
			}
		}
		callers.Wait()
		if len(failures) > 0 {
			t.Fatal(<-failures)
		}
	})
}

func TestSharedTokensAreComputedAndChargedOnce(t *testing.T) {
	// The cells suffice only if the stem is reserved once, too.
	s, f := start(t, Limits{Cells: 60, Sequences: 8, Batch: 64})
	stem := make([]int32, 50)
	var got []int32
	fork := func(token int32) Job { return writer(append(slices.Clone(stem), token, 9), 0, &got) }
	work, err := s.Run(t.Context(), fork(1), fork(2), fork(3))
	if err != nil {
		t.Fatal(err)
	}
	if f.computed != 56 || f.steps != 1 || work[0].Read != 52 || work[1].Read != 2 || work[2].Reused != 50 {
		t.Errorf("together: %d tokens in %d steps, charged as %+v", f.computed, f.steps, work)
	}
	if work, _ = s.Run(t.Context(), fork(4)); work[0] != (Work{Read: 2, Reused: 50, Tokens: 2, Attended: 51 + 52, Outputs: 1}) {
		t.Errorf("later: %+v", work[0])
	}
}

func TestRealmsShareOnlyWhatIsPublic(t *testing.T) {
	s, _ := start(t, Limits{Cells: 200, Sequences: 8, Batch: 64})
	var got []int32
	in := func(realm string) Job {
		job := writer(make([]int32, 30), 0, &got)
		job.Realm, job.Public = realm, 10
		return job
	}
	together, _ := s.Run(t.Context(), in("a"), in("b"))
	later, _ := s.Run(t.Context(), in("c"), in("a"))
	if together[1].Reused != 10 || later[0].Reused != 10 || later[1].Reused != 29 {
		t.Errorf("together %+v, later %+v", together, later)
	}
}

func TestRightGuessesSaveSteps(t *testing.T) {
	s, f := start(t, Limits{Cells: 60, Sequences: 2, Batch: 16, Drafts: 4})
	var got []int32
	job := writer([]int32{1, 2}, 12, &got)
	job.Guess = func(tokens []int32, n int) (guesses []int32) {
		for _, h := range alone(tokens, n-1) {
			guesses = append(guesses, h%3)
		}
		return guesses
	}
	if _, err := s.Run(t.Context(), job); err != nil || f.steps != 4 || !slices.Equal(got, alone(job.Prompt, 12)) {
		t.Errorf("%d steps, %v, %v", f.steps, got, err)
	}
}

func TestSavedPrefixIsNotReadAgain(t *testing.T) {
	var saved []byte
	prompt := []int32{1, 2, 3, 4, 5, 6}
	for i, wantRead := range []int{6, 2, 6, 2} {
		if i == 2 {
			saved = []byte("damaged")
		}
		s, _ := start(t, Limits{Cells: 20, Sequences: 2, Batch: 8})
		var got []int32
		job := writer(prompt, 1, &got)
		job.Prefix = &Prefix{Len: 4, Load: func() []byte { return saved }, Save: func(b []byte) { saved = b }}
		work, err := s.Run(t.Context(), job)
		if err != nil || work[0].Read != wantRead || !slices.Equal(got, alone(prompt, 1)) || string(saved) != "[1,2,3,4]" {
			t.Fatalf("process %d: %+v, %v, saved %s", i, work, err, saved)
		}
	}
}

func TestCancellingAbortsTheBatchAndFreesItsCells(t *testing.T) {
	s, f := start(t, Limits{Cells: 10, Sequences: 2, Batch: 4})
	ctx, cancel := context.WithCancel(t.Context())
	f.onDecode = func(batch context.Context) error {
		if f.steps != 2 {
			return nil
		}
		cancel()
		<-batch.Done()
		return batch.Err()
	}
	var got []int32
	if _, err := s.Run(ctx, writer(make([]int32, 10), 0, &got)); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := s.Run(t.Context(), writer([]int32{5}, 0, &got)); err != nil || f.cells() != 1 {
		t.Errorf("afterwards: %d cells, %v", f.cells(), err)
	}
}

func TestErrors(t *testing.T) {
	s, f := start(t, Limits{Cells: 10, Sequences: 2, Batch: 4})
	var got []int32
	if _, err := s.Run(t.Context(), writer(make([]int32, 8), 3, &got)); err == nil {
		t.Error("a job larger than the cache was accepted")
	}
	broken := errors.New("broken")
	f.onDecode = func(context.Context) error { return broken }
	if _, err := s.Run(t.Context(), writer([]int32{1}, 0, &got)); !errors.Is(err, broken) {
		t.Errorf("a failing backend gave %v", err)
	}
	s.Close()
	if _, err := s.Run(t.Context(), writer([]int32{1}, 0, &got)); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed scheduler gave %v", err)
	}
}
