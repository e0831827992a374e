package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/keyword"
)

const (
	defaultK      = 10
	maxK          = 10_000
	maxQueryBytes = 16 << 10
)

// A Mode is a way to rank passages.
type Mode int

// The modes.
const (
	Hybrid  Mode = iota // both of the others, fused by reciprocal rank
	Keyword             // BM25; it never calls the embedder
	Vector              // cosine similarity
)

// A Query is plain text: it has no syntax.
type Query struct {
	Text string
	K    int // the most hits; zero means 10
	Mode Mode
}

// A Hit is a passage that a query found. Scores compare only within one search.
type Hit struct {
	Passage
	Score float64
}

// A ranked is a passage's ID and its score.
type ranked struct {
	id    int64
	score float64
}

// Search returns the best passages in the view, best first. Except in Vector
// mode, those that hold an identifier of the query, such as ERR-0417, lead.
// Hybrid uses what vectors there are, and is Keyword when there are none.
func (v *View) Search(ctx context.Context, q Query) ([]Hit, error) {
	switch {
	case strings.TrimSpace(q.Text) == "":
		return nil, errors.New("the query is empty; give some words to search for")
	case len(q.Text) > maxQueryBytes:
		return nil, fmt.Errorf("the query has %d bytes and the limit is %d; shorten it", len(q.Text), maxQueryBytes)
	case q.K < 0 || q.K > maxK:
		return nil, fmt.Errorf("cannot give %d hits; ask for 1 to %d", q.K, maxK)
	case q.Mode < Hybrid || q.Mode > Vector:
		return nil, fmt.Errorf("unknown search mode %d; use Hybrid, Keyword or Vector", q.Mode)
	}
	q.Text, q.K = strings.ToValidUTF8(q.Text, " "), cmp.Or(q.K, defaultK)
	var hits []Hit
	err := v.read(ctx, func(r reading) error {
		best, err := v.x.rank(ctx, r, q)
		if err != nil {
			return err
		}
		ids, scores := make([]int64, len(best)), map[int64]float64{}
		for i, b := range best {
			ids[i], scores[b.id] = b.id, b.score
		}
		passages, err := r.Passages(ids)
		for _, p := range passages[:min(len(passages), q.K)] {
			hits = append(hits, Hit{Passage(p), scores[p.ID]})
		}
		return err
	})
	return hits, err
}

func (x *Index) rank(ctx context.Context, r reading, q Query) ([]ranked, error) {
	var scope []int64 // passages, in order; read only if r.files is set
	if r.files != nil {
		var err error
		if scope, err = r.PassagesOf(r.files); err != nil {
			return nil, err
		}
		slices.Sort(scope)
	}
	switch canCompare := x.opts.Embedder != nil && r.hasVectors; {
	case q.Mode == Vector && !canCompare:
		return nil, errors.New("there are no vectors to search; run `gloss add` with an embedder to make them, or use --mode keyword")
	case q.Mode == Vector:
		near, _, err := x.nearest(ctx, r, scope, q.Text, q.K)
		return near, err
	case q.Mode == Keyword || !canCompare:
		matches, err := x.matching(ctx, r, scope, q.Text, q.K)
		return exactFirst(matches), err
	}
	depth := max(q.K, fusionDepth)
	near, hasVector, err := x.nearest(ctx, r, scope, q.Text, depth)
	if err != nil {
		return nil, err
	}
	matches, err := x.matching(ctx, r, scope, q.Text, depth)
	return fuse(matches, near, hasVector), err
}

// matching ranks by keyword the passages in scope that the reading holds.
func (x *Index) matching(ctx context.Context, r reading, scope []int64, text string, k int) ([]keyword.Hit, error) {
	removed, err := r.Removed()
	if err != nil {
		return nil, err
	}
	hits, err := x.keywords.Search(ctx, keyword.Query{
		Text: text,
		K:    k,
		Keep: func(id int64) bool {
			_, gone := slices.BinarySearch(removed, id)
			_, in := slices.BinarySearch(scope, id)
			return !gone && (in || r.files == nil)
		},
		Pending: func(after int64) ([]keyword.Passage, error) {
			if after < r.Synced {
				// bleve answers damage by going back to an older snapshot.
				return nil, keyword.ErrUnusable
			}
			return keywordPassages(r.Tx, after)
		},
	})
	if errors.Is(err, keyword.ErrUnusable) {
		err = fmt.Errorf("%w; run `gloss add` on any indexed path to rebuild it", err)
	}
	return hits, err
}
