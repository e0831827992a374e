package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
)

// RerankRequest holds texts to order for a query. The cross-encoder reads about the first
// 500 tokens of each.
type RerankRequest struct {
	Query string
	Texts []string
	// K keeps only the best. By default all stay.
	K int
	// Annotate has the verbal reranker say how each that stays bears on the query.
	Annotate bool
	// Scope only decides whose KV cache the texts may share.
	Scope   Scope
	OnEvent func(Event)
}

// RerankResult holds the texts' places, best first.
type RerankResult struct {
	Ranked []Ranked `json:"ranked"`
	Cost   Cost     `json:"cost"`
}

// Ranked is one of a RerankRequest's texts.
type Ranked struct {
	Index int `json:"index"`
	// Relevance is the cross-encoder's, from 0 to 1.
	Relevance float64 `json:"relevance"`
	// Score, from 1 to 5, and Annotation are the verbal reranker's.
	Score      int    `json:"score,omitempty"`
	Annotation string `json:"annotation,omitempty"`
}

// Rerank orders texts that need not be in the index.
func (e *Engine) Rerank(ctx context.Context, req RerankRequest) (*RerankResult, error) {
	if err := checkQuery("query", req.Query); err != nil {
		return nil, err
	} else if req.K < 0 {
		return nil, invalid("%d texts cannot be kept: use 1 or more", req.K)
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*RerankResult, error) {
		en, started := c.env(ctx, nil), time.Now()
		en.Realm = req.Scope.realm()
		passages := make([]*evidence.Passage, len(req.Texts))
		for i, s := range req.Texts {
			passages[i] = &evidence.Passage{Passage: index.Unindexed(s)}
			passages[i].ID = int64(i)
		}
		err := gather.Order(ctx, en, req.Query, passages)
		if passages = passages[:min(len(passages), cmp.Or(req.K, len(passages)))]; err == nil && req.Annotate && len(passages) > 0 {
			_, err = read.Comment(ctx, en, read.PairsOf(req.Query, passages))
		}
		if errors.Is(err, lm.ErrTooLong) {
			return nil, invalid("a text is too long to annotate: %w", err)
		}
		result := &RerankResult{Ranked: []Ranked{}, Cost: costOf(&c.meter, time.Since(started))}
		for _, p := range passages {
			result.Ranked = append(result.Ranked, Ranked{int(p.ID), calibration.Probability(p.Rank), int(p.Verbal), p.Annotation})
		}
		return result, err
	})
}
