package gather

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/text"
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
)

// EvenOdds is the cross-encoder's logit for those.
const EvenOdds = 0

// expand fuses a ranking with those of further queries. By default it spends the generator's
// time only where the first search fell short, and has not shown all that there is.
func (s searcher) expand(ctx context.Context, question, method string, r Ranking) (_ Ranking, err error) {
	automatic := method == ExpandAuto
	if automatic && len(r.Passages) >= fewPassages && r.Passages[0].Rank < EvenOdds {
		if c, err := s.count(ctx); err != nil || c.Documents == 1 {
			return r, err // a second reading of the one document serves better
		}
		method = HyDE
	}
	if method == ExpandAuto || method == ExpandNone || method == "" || s.Skips(trace.Expand) || automatic && !s.Affords(ctx, env.Expanded) {
		return r, nil
	}
	if r.Expansions, err = s.writeQueries(ctx, question, method); err != nil {
		return r, err
	}
	rankings := [][]*evidence.Passage{r.Passages}
	for _, query := range r.Expansions {
		more, err := s.shortlist(ctx, query)
		if err != nil {
			return r, err
		}
		rankings = append(rankings, more)
	}
	r.Passages = fuse(rankings)
	return r, nil
}

// writeQueries uses prompts with no examples, whose words a small model would search for.
func (s searcher) writeQueries(ctx context.Context, question, method string) (queries []string, _ error) {
	defer s.Trace.Begin(trace.Expand)()
	call := env.Call{Prompt: method, Cue: "queries", Data: prompt.Data{Question: question}, Max: queryTokens, Stop: []string{"\n\n"}}
	if method == HyDE {
		call = call.Line(queryTokens / 2)
	}
	reply, err := s.Reply(ctx, call)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(reply.Text) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "- "))
		if len(text.Words(line)) > 0 && len(queries) < maxQueries && !slices.Contains(queries, line) {
			queries = append(queries, line)
		}
	}
	return queries, nil
}

// fuse joins rankings by reciprocal rank, with no constant to flatten it, so that the
// best passage of each stays near the top. The logits are dealt out again in the new order.
func fuse(rankings [][]*evidence.Passage) (fused []*evidence.Passage) {
	scores := map[*evidence.Passage]float64{}
	for _, ranking := range rankings {
		for i, p := range ranking {
			first := evidence.Find(fused, p.Passage)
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
	slices.SortStableFunc(fused, func(a, b *evidence.Passage) int { return cmp.Compare(scores[b], scores[a]) })
	for i, p := range fused {
		p.Rank = logits[i]
	}
	return fused
}
