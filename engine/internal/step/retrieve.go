package step

import (
	"cmp"
	"context"
	"slices"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// Retrieve returns the passages that the index ranks first.
func (r *Run) Retrieve(ctx context.Context, q index.Query) ([]*Passage, error) {
	defer r.begin(StageRetrieve)()
	hits, err := r.View.Search(ctx, q)
	passages := make([]*Passage, len(hits))
	for i, hit := range hits {
		passages[i] = r.passageOf(hit.Passage)
		passages[i].Rank = hit.Score
	}
	if r.leading == nil {
		r.leading = passages
	}
	return passages, err
}

// Order sorts passages by the cross-encoder's opinion of them.
func (r *Run) Order(ctx context.Context, query string, passages []*Passage) error {
	defer r.begin(StageShortlist)()
	err := r.rank(ctx, english(query, passages), query, passages)
	sortByRank(passages)
	return err
}

// rank sets each passage's Rank to the cross-encoder's logit.
func (r *Run) rank(ctx context.Context, english bool, query string, passages []*Passage) error {
	if len(passages) == 0 {
		return nil
	}
	pairs := make([]models.Pair, len(passages))
	for i, p := range passages {
		pairs[i] = models.Pair{A: query, B: p.Label() + ": " + p.Text}
	}
	scores, err := r.Models.Score(ctx, english, pairs)
	for i, score := range scores {
		passages[i].Rank = float64(score)
	}
	return err
}

func sortByRank(passages []*Passage) {
	slices.SortStableFunc(passages, func(a, b *Passage) int { return cmp.Compare(b.Rank, a.Rank) })
}

// english reports whether English-only models can read a query and all its passages.
func english(query string, passages []*Passage) bool {
	return text.English(query) && !slices.ContainsFunc(passages, func(p *Passage) bool { return !text.English(p.Text) })
}

// find returns the one of passages that holds wanted, or is a copy of it.
func find(passages []*Passage, wanted index.Passage) *Passage {
	for _, p := range passages {
		if p.Twin == wanted.Twin || p.Doc == wanted.Doc && p.Start <= wanted.Start && wanted.End <= p.End {
			return p
		}
	}
	return nil
}
