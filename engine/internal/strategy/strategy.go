// Package strategy composes the steps into ways of answering, a file each.
package strategy

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gloss/gloss/engine/internal/step"
)

// The strategies that the engine treats apart.
const (
	Default    = "gloss"
	ClosedBook = "closed-book"
	Oracle     = "oracle"
)

// A Strategy answers a run's question.
type Strategy func(context.Context, *step.Run) (step.Outcome, error)

// Choice names a strategy. Empty names mean gloss, normal and guided.
type Choice struct{ Name, Effort, Scaling string }

// Find returns the chosen strategy.
func Find(c Choice) (Strategy, error) {
	name, level := cmp.Or(c.Name, Default), cmp.Or(c.Effort, "normal")
	scaling, ok := scalings[cmp.Or(c.Scaling, "guided")]
	if !ok {
		return nil, fmt.Errorf("unknown scaling %q: use guided, merged or vote", c.Scaling)
	}
	gloss, ok := map[string]effort{"fast": fastEffort, "normal": normalEffort, "deep": deep(scaling)}[level]
	if !ok {
		return nil, fmt.Errorf("unknown effort %q: use fast, normal or deep", level)
	}
	if level != "deep" {
		if scaling != scalings["guided"] {
			return nil, errors.New("a scaling goes with the effort deep")
		}
		scaling = single
	}
	s, ok := map[string]Strategy{
		Default: byKind(gloss), "naive": naive, "search-r1": searchR1, "verbal-r3": verbalR3(scaling), "evinote": eviNote,
		ClosedBook: closedBook, Oracle: oracle,
	}[name]
	if !ok {
		return nil, fmt.Errorf("unknown strategy %q: use gloss, naive, search-r1, verbal-r3 or evinote; or for eval, closed-book or oracle", name)
	}
	if level == "deep" && name != Default && name != "verbal-r3" {
		return nil, errors.New("the effort deep needs a reranker's scores, so it goes with the strategies gloss and verbal-r3")
	}
	return s, nil
}

// split returns the first n passages, and the rest.
func split(passages []*step.Passage, n int) (first, rest []*step.Passage) {
	n = min(n, len(passages))
	return passages[:n:n], passages[n:]
}
