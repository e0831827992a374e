package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gloss/gloss/engine/internal/answer"
	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/papers"
)

const (
	defaultStrategy = "gloss"
	closedBook      = "closed-book"
)

func (r AskRequest) isDefault() bool { return r.Strategy == "" || r.Strategy == defaultStrategy }

// strategy returns the way of answering that a request names.
func (r AskRequest) strategy() (papers.Strategy, error) {
	name, effort := cmp.Or(r.Strategy, defaultStrategy), cmp.Or(answer.Effort(r.Effort), answer.Normal)
	scaling, ok := papers.Scalings[cmp.Or(r.Scaling, "guided")]
	switch {
	case !ok:
		return nil, fmt.Errorf("unknown scaling %q: use guided, merged or vote", r.Scaling)
	case !slices.Contains([]answer.Effort{answer.Fast, answer.Normal, answer.Deep}, effort):
		return nil, fmt.Errorf("unknown effort %q: use fast, normal or deep", effort)
	case effort != answer.Deep && scaling != papers.Scalings["guided"]:
		return nil, errors.New("a scaling goes with the effort deep")
	case effort != answer.Deep:
		scaling = papers.Single
	}
	options := answer.Options{Effort: effort, Scaling: scaling, Expansion: cmp.Or(r.Expand, gather.ExpandAuto), Annotate: r.Annotate}
	s, ok := map[string]papers.Strategy{
		defaultStrategy: func(ctx context.Context, e env.Env, question string) (outcome.Outcome, error) {
			return answer.Ask(ctx, e, question, options)
		},
		"naive": papers.Naive, "search-r1": papers.SearchR1, "verbal-r3": papers.VerbalR3(scaling), "evinote": papers.EviNote,
		closedBook: papers.ClosedBook, "oracle": papers.Oracle,
	}[name]
	if !ok {
		return nil, fmt.Errorf("unknown strategy %q: use gloss, naive, search-r1, verbal-r3 or evinote; or for eval, closed-book or oracle", name)
	}
	if effort == answer.Deep && name != defaultStrategy && name != "verbal-r3" {
		return nil, errors.New("the effort deep needs a reranker's scores, so it goes with the strategies gloss and verbal-r3")
	}
	return s, nil
}
