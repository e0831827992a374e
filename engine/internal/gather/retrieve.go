package gather

import (
	"cmp"
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/models"
)

// Retrieve returns the passages that the index ranks first.
func Retrieve(ctx context.Context, e env.Env, q index.Query) ([]*evidence.Passage, error) {
	return within(e, plan.Scope{}).retrieve(ctx, q)
}

func (s searcher) retrieve(ctx context.Context, q index.Query) ([]*evidence.Passage, error) {
	defer s.Trace.Begin(trace.Retrieve)()
	hits, err := s.View.Search(ctx, q)
	passages := make([]*evidence.Passage, len(hits))
	for i, hit := range hits {
		passages[i] = s.passageOf(hit.Passage)
		passages[i].Rank = hit.Score
	}
	if s.Trace.Ranking == nil {
		s.Trace.Ranking = passages
	}
	return passages, err
}

// Order sorts passages by the cross-encoder's opinion of them.
func Order(ctx context.Context, e env.Env, query string, passages []*evidence.Passage) error {
	defer e.Trace.Begin(trace.Shortlist)()
	err := rank(ctx, e, evidence.English(query, passages), query, passages)
	sortByRank(passages)
	return err
}

// rank sets each passage's Rank to the cross-encoder's logit.
func rank(ctx context.Context, e env.Env, english bool, query string, passages []*evidence.Passage) error {
	if len(passages) == 0 {
		return nil
	}
	pairs := make([]models.Pair, len(passages))
	for i, p := range passages {
		pairs[i] = models.Pair{A: query, B: p.Label() + ": " + p.Text}
	}
	scores, err := e.Models.Score(ctx, english, pairs)
	for i, score := range scores {
		passages[i].Rank = float64(score)
	}
	return err
}

func sortByRank(passages []*evidence.Passage) {
	slices.SortStableFunc(passages, func(a, b *evidence.Passage) int { return cmp.Compare(b.Rank, a.Rank) })
}
