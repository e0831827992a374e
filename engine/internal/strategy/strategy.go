// Package strategy composes the steps into ways of answering, a file each.
package strategy

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gloss/gloss/engine/internal/step"
)

// A Strategy answers a run's question.
type Strategy func(context.Context, *step.Run) (step.Outcome, error)

// Find returns a strategy at an effort. Empty names mean gloss and normal.
func Find(name, level string) (Strategy, error) {
	gloss, ok := map[string]effort{"fast": fast, "normal": normal}[cmp.Or(level, "normal")]
	if !ok {
		return nil, fmt.Errorf("unknown effort %q: use fast or normal", level)
	}
	s, ok := map[string]Strategy{"gloss": byKind(gloss), "naive": naive}[cmp.Or(name, "gloss")]
	if !ok {
		return nil, fmt.Errorf("unknown strategy %q: use gloss or naive", name)
	}
	return s, nil
}

// split returns the first n passages, and the rest.
func split(passages []*step.Passage, n int) (first, rest []*step.Passage) {
	n = min(n, len(passages))
	return passages[:n:n], passages[n:]
}
