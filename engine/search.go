package engine

import (
	"cmp"
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/papers"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/models"
)

// MaxHits is the most hits that a search returns.
const MaxHits = 1000

// SearchRequest is a query in plain text. It has no syntax.
type SearchRequest struct {
	Query string
	Scope Scope
	// K is the number of hits, by default 10.
	K int
	// Mode is "keyword", "vector" or "hybrid", the default.
	Mode string
	// Rerank has the cross-encoder order the best hits.
	Rerank bool
	// Links ranks as Ask does, whatever Mode says: reranked, and with the
	// passages that the best ones name.
	Links bool
	// Expand, with Links, is as in an AskRequest, but is "none" by default.
	Expand string
	// Without, with Links, is as in an AskRequest.
	Without []string
	// Verbal ranks as the strategy "verbal-r3" does: its reranker orders the first 15 hits.
	Verbal  bool
	OnEvent func(Event)
}

// SearchResult holds the hits, best first.
type SearchResult struct {
	Hits []Hit `json:"hits"`
}

// Hit is a passage that a search found. Scores compare only within one search. In a table,
// its Place is the row that has the most of the query's words.
type Hit struct {
	Source
	Score float64 `json:"score"`
	Text  string  `json:"text"`
}

var modes = map[string]index.Mode{"": index.Hybrid, "hybrid": index.Hybrid, "keyword": index.Keyword, "vector": index.Vector}

// Search returns passages. It runs no language model, unless it is Verbal or asked to Expand.
func (e *Engine) Search(ctx context.Context, req SearchRequest) (*SearchResult, error) {
	mode, ok := modes[req.Mode]
	if !ok {
		return nil, invalid("unknown mode %q: use keyword, vector or hybrid", req.Mode)
	}
	if mode == index.Vector && !models.Encoders {
		return nil, errPlain
	}
	if req.K < 0 || req.K > MaxHits {
		return nil, invalid("%d hits were asked for: use 1 to %d", req.K, MaxHits)
	}
	if err := cmp.Or(checkExpansion(req.Expand), checkQuery("query", req.Query)); err != nil {
		return nil, err
	}
	corpus, err := e.corpus(req.Scope)
	if err != nil {
		return nil, err
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*SearchResult, error) {
		return search(ctx, c.env(ctx, corpus), req, mode)
	})
}

func search(ctx context.Context, en env.Env, req SearchRequest, mode index.Mode) (_ *SearchResult, err error) {
	const reranked = 20 // at the least
	k := cmp.Or(req.K, 10)
	var found []*evidence.Passage
	switch {
	case req.Verbal:
		var round *evidence.Round
		if round, err = papers.SearchVerbally(ctx, en, req.Query); err == nil {
			found = round.Passages
		}
		for _, p := range found {
			p.Rank = p.Verbal
		}
	case req.Links:
		var ranking gather.Ranking
		en.Without, en.Realm = req.Without, req.Scope.realm()
		ranking, err = gather.Rank(ctx, en, plan.Node{Question: req.Query}, req.Expand, nil)
		found = ranking.Passages
	case req.Rerank:
		if found, err = gather.Retrieve(ctx, en, index.Query{Text: req.Query, K: max(k, reranked), Mode: mode}); err == nil {
			err = gather.Order(ctx, en, req.Query, found)
		}
	default:
		found, err = gather.Retrieve(ctx, en, index.Query{Text: req.Query, K: k, Mode: mode})
	}
	if err != nil {
		return nil, err
	}
	result := &SearchResult{Hits: []Hit{}}
	for _, p := range found[:min(k, len(found))] {
		source := sourceOf(ctx, en.View, p, 0, len(p.Text))
		if s, ok := bestRow(req.Query, p); ok {
			row := sourceOf(ctx, en.View, p, s.Start, s.End)
			source.Place, source.Page = row.Place, row.Page
		}
		result.Hits = append(result.Hits, Hit{source, p.Rank, p.Text})
	}
	return result, ctx.Err()
}

// bestRow returns the row of a passage that has the most of a query's words, if any has one.
func bestRow(query string, p *evidence.Passage) (best evidence.Sentence, found bool) {
	asked, most := match.Subject(query), 0
	for _, s := range p.Sentences() {
		if n := asked.Shared(match.TermsOf(s.Text())); s.Table != nil && n > most {
			best, most = s, n
		}
	}
	return best, most > 0
}
