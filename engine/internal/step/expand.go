package step

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// The ways to search with more than the question. The last three name prompt files.
const (
	ExpandAuto   = "auto"
	ExpandNone   = "none"
	Subquestions = "subquestions"
	Fusion       = "fusion" // RAG-Fusion
	HyDE         = "hyde"
)

// Expansions lists them.
var Expansions = []string{ExpandAuto, ExpandNone, Subquestions, Fusion, HyDE}

const (
	queryTokens = 64
	maxQueries  = 3
	fewPassages = 10
	thinRank    = 0 // the cross-encoder's logit for even odds
)

// Gather ranks the passages for the question itself.
func (r *Run) Gather(ctx context.Context) ([]*Passage, error) {
	ranked, err := r.Shortlist(ctx, r.Question)
	if err == nil {
		ranked, err = r.focus(ctx, ranked)
	}
	if err != nil || r.Ambiguous {
		return ranked, err
	}
	method := r.Expand
	if r.leading = ranked; method == ExpandAuto {
		method = r.chooseExpansion(ranked)
	}
	if method == ExpandNone || method == "" || r.Skips(StageExpand) {
		return ranked, nil
	}
	r.Emit(Event{Stage: StageRetrieve, Round: &Round{Query: r.Question, Passages: r.Leading()}})
	if r.Expand == ExpandAuto && !r.Affords(ctx, expandedWork) {
		return ranked, nil
	}
	if r.Queries, err = r.writeQueries(ctx, method); err != nil {
		return nil, err
	}
	rankings := [][]*Passage{ranked}
	for _, query := range r.Queries {
		more, err := r.Shortlist(ctx, query)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, more)
	}
	return fuse(rankings), nil
}

// chooseExpansion spends the generator's time only where the first search fell short.
func (r *Run) chooseExpansion(ranked []*Passage) string {
	named := 0
	for _, p := range ranked {
		if p.named {
			named++
		}
	}
	switch {
	case len(ranked) < fewPassages: // the search has shown all that it can
		return ExpandNone
	case kind.Compares(r.Question) && named < 2:
		return Subquestions
	case ranked[0].Rank < thinRank:
		return HyDE
	}
	return ExpandNone
}

func (r *Run) writeQueries(ctx context.Context, method string) (queries []string, _ error) {
	defer r.begin(StageExpand)()
	request := r.prompt(method, "queries", prompt.Data{Question: r.Question})
	request.Max, request.Stop = queryTokens, []string{"\n\n"}
	replies, err := r.generate(ctx, models.Generator, request)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(replies[0].Text) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "- "))
		if len(text.Words(line)) > 0 && len(queries) < maxQueries && !slices.Contains(queries, line) {
			queries = append(queries, line)
		}
	}
	return queries, nil
}

// fuse joins rankings by reciprocal rank, with no constant to flatten it, so that the
// best passage of each stays near the top. The logits are dealt out again in the new order.
func fuse(rankings [][]*Passage) (fused []*Passage) {
	scores := map[*Passage]float64{}
	for _, ranking := range rankings {
		for i, p := range ranking {
			first := find(fused, p.Passage)
			if first == nil {
				first, fused = p, append(fused, p)
			}
			first.Rank = max(first.Rank, p.Rank)
			scores[first] += 1 / float64(i+1)
		}
	}
	sortByRank(fused)
	var logits []float64
	for _, p := range fused {
		logits = append(logits, p.Rank)
	}
	slices.SortStableFunc(fused, func(a, b *Passage) int { return cmp.Compare(scores[b], scores[a]) })
	for i, p := range fused {
		p.Rank = logits[i]
	}
	return fused
}
