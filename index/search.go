package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/internal/text"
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
// mode, those that hold an identifier of the query, such as ERR-0417, or its very words, lead.
// Copies of a passage take one place, as do mail and its quotes; Sources gives the copies. Hybrid uses what
// vectors there are, and is Keyword when there are none or the embedder cannot
// read the query's language.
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
	err := v.read(ctx, func(r reading) (err error) {
		if hits, err = v.x.hits(ctx, r, q); err != nil || !anyQuoted(hits) {
			return err
		}
		wider := q
		wider.K = min(2*q.K+quotedDepth, max(q.K, mostCompared))
		hits, err = v.x.hits(ctx, r, wider)
		compared := min(len(hits), mostCompared)
		hits = append(withoutRepeats(hits[:compared]), hits[compared:]...)
		hits = hits[:min(len(hits), q.K)]
		return err
	})
	return hits, err
}

func (x *Index) hits(ctx context.Context, r reading, q Query) (hits []Hit, _ error) {
	best, err := x.rankDistinct(ctx, r, q)
	if err != nil {
		return nil, err
	}
	scores := map[int64]float64{}
	for _, b := range best {
		scores[b.id] = b.score
	}
	passages, err := r.Passages(idsOf(best))
	for _, p := range passages {
		hits = append(hits, Hit{Passage(p), scores[p.ID]})
	}
	return hits, err
}

func idsOf(list []ranked) []int64 {
	ids := make([]int64, len(list))
	for i, r := range list {
		ids[i] = r.id
	}
	return ids
}

// rankDistinct keeps the best of each passage's copies, and reads as far down as it takes to fill K places.
func (x *Index) rankDistinct(ctx context.Context, r reading, q Query) ([]ranked, error) {
	rank, depth, err := x.ranker(ctx, r, q)
	for ; err == nil; depth *= 4 {
		var all, best []ranked
		var twins []int64
		if all, err = rank(depth); err == nil {
			twins, err = r.Twins(idsOf(all))
		}
		seen := map[int64]bool{0: true}
		for i, twin := range twins {
			if !seen[twin] && len(best) < q.K {
				best, seen[twin] = append(best, all[i]), true
			}
		}
		if len(best) == q.K || len(all) < depth {
			return best, err
		}
	}
	return nil, err
}

// ranker returns a function that ranks to any depth, and the depth to start at.
func (x *Index) ranker(ctx context.Context, r reading, q Query) (rank func(depth int) ([]ranked, error), depth int, err error) {
	switch canCompare := x.opts.Embedder != nil && r.hasVectors; {
	case q.Mode == Vector && !canCompare:
		return nil, 0, errors.New("there are no vectors to search; run `gloss sync` to make them, or use --mode keyword")
	case q.Mode == Keyword || !canCompare || q.Mode == Hybrid && x.englishOnly(r.Embedder) && !text.English(q.Text):
		return func(depth int) ([]ranked, error) {
			matches, err := x.matching(ctx, r, q.Text, depth)
			return exactFirst(matches), err
		}, q.K, nil
	}
	probe, err := x.newProbe(ctx, r, q.Text)
	if q.Mode == Vector {
		return func(depth int) ([]ranked, error) { return probe.nearest(depth), nil }, q.K, err
	}
	return func(depth int) ([]ranked, error) {
		matches, err := x.matching(ctx, r, q.Text, depth)
		near := probe.nearest(depth)
		if err == nil && x.englishOnly(r.Embedder) {
			near, err = withoutForeign(r, near, 2*q.K)
		}
		return fuse(matches, near, probe.hasVector), err
	}, max(q.K, fusionDepth), err
}

// withoutForeign drops the passages among the first n that are not English, whose
// vectors from an English embedder mean nothing.
func withoutForeign(r reading, near []ranked, n int) ([]ranked, error) {
	passages, err := r.Passages(idsOf(near[:min(n, len(near))]))
	for _, p := range passages {
		if !text.English(p.Text) {
			near = slices.DeleteFunc(near, func(c ranked) bool { return c.id == p.ID })
		}
	}
	return near, err
}

// matching ranks by keyword the passages in scope that the reading holds.
func (x *Index) matching(ctx context.Context, r reading, words string, k int) ([]keyword.Hit, error) {
	removed, err := r.Removed()
	if err != nil {
		return nil, err
	}
	q := keyword.Query{
		Text: words,
		K:    k,
		Keep: func(id int64) bool {
			_, gone := slices.BinarySearch(removed, id)
			return !gone && r.hasPassage(id)
		},
		Pending: func(after int64) ([]keyword.Passage, error) {
			if after < r.Synced {
				// bleve answers damage by going back to an older snapshot.
				return nil, keyword.ErrUnusable
			}
			return keywordPassages(r.Tx, after)
		},
		Texts: func(ids []int64) (map[int64]string, error) {
			inputs, err := r.InputsOf(ids)
			texts := map[int64]string{}
			for _, in := range inputs {
				texts[in.ID] = in.Text()
			}
			return texts, err
		},
	}
	hits, err := x.keywords.Search(ctx, q)
	if err != nil && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond) // a writer may be putting a new index in its place
		hits, err = x.keywords.Search(ctx, q)
	}
	if errors.Is(err, keyword.ErrUnusable) {
		err = fmt.Errorf("%s: %w; run `gloss sync` to rebuild it", x.path(keywordDir), err)
	}
	return hits, err
}
