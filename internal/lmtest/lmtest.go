// Package lmtest has a scripted lm.Model, for testing the logic around a model.
package lmtest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gloss/gloss/internal/lm"
)

// Model replies as its script says. A token is a word.
type Model struct {
	// Script returns the text to write, or the choice to make, given the last
	// user's turn that holds passages and the open turn that follows it.
	Script func(user, cue string) string
	// Odds, if set, gives the probabilities of choices in place of Script.
	Odds func(user string) []float64
	// Context is the size of the context; 0 means ample.
	Context int
	// Pace is the speed that it claims.
	Pace lm.Speed
	// Batches records every call to Run.
	Batches [][]lm.Request

	mu sync.Mutex // held while Run runs
}

// Run implements lm.Model.
func (m *Model) Run(ctx context.Context, requests ...lm.Request) ([]lm.Reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.Batches = append(m.Batches, requests)
	replies := make([]lm.Reply, len(requests))
	for i, r := range requests {
		if room, _ := m.Room(r.Prompt); room < r.Max {
			return nil, lm.ErrTooLong
		}
		text := m.Script(r.Prompt[r.Fixed].Text, r.Prompt[len(r.Prompt)-1].Text)
		replies[i] = lm.Reply{Text: text, Usage: lm.Usage{Read: words(r.Prompt), Written: len(strings.Fields(text))}}
		if len(r.Choices) > 0 && m.Odds != nil {
			replies[i].Text, replies[i].Probs = "", m.Odds(r.Prompt[r.Fixed].Text)
		} else if len(r.Choices) > 0 {
			replies[i].Text, replies[i].Probs = "", make([]float64, len(r.Choices))
			if at := slices.Index(r.Choices, text); at >= 0 {
				replies[i].Probs[at] = 1
			}
		}
	}
	return replies, ctx.Err()
}

// Speed implements lm.Timed.
func (m *Model) Speed() (lm.Speed, bool) { return m.Pace, true }

// Room implements lm.Model.
func (m *Model) Room(prompt []lm.Part) (int, error) {
	if m.Context == 0 {
		return 1 << 20, nil
	}
	return m.Context - words(prompt), nil
}

func words(prompt []lm.Part) (n int) {
	for _, part := range prompt {
		n += len(strings.Fields(part.Text))
	}
	return n
}
