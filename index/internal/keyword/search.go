package keyword

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	bleve "github.com/blevesearch/bleve_index_api"
)

// BM25's parameters, at their usual values.
const (
	k1 = 1.2
	b  = 0.75
)

// A Query asks for the K best passages that Keep accepts.
type Query struct {
	Text string
	K    int
	Keep func(id int64) bool
	// Pending returns the passages past an ID, which the index does not hold
	// yet. They are ranked along with the rest.
	Pending func(after int64) ([]Passage, error)
	// Texts returns those of some passages, by ID.
	Texts func(ids []int64) (map[int64]string, error)
}

// A Hit is a passage and its BM25 score.
type Hit struct {
	ID    int64
	Score float64
	Exact int // how many of the query's telling identifiers it holds, and one more for its very words
	terms int // how many of the query's it holds
}

// A posting's doc is bleve's internal number, or minus the ID of a pending passage.
type posting struct {
	doc          int64
	freq, length float64
}

// Search returns hits by falling Exact, then falling Score, then rising ID.
func (x *Index) Search(ctx context.Context, q Query) (hits []Hit, err error) {
	terms := queryTerms(q.Text)
	err = x.read(ctx, func(r bleve.IndexReader, state State) error {
		pending, err := q.Pending(state.Last)
		if err != nil {
			return err
		}
		unindexed := invert(pending, terms, &state)
		average := float64(state.Terms) / float64(state.Passages)
		scores := map[int64]Hit{}
		for _, term := range terms {
			list, err := postings(ctx, r, term.text, unindexed[term.text])
			if err != nil {
				return err
			}
			holders := float64(len(list))
			weight := float64(term.repeats) * math.Log(1+(float64(state.Passages)-holders+0.5)/(holders+0.5))
			exact := term.exact != nil && term.exact(len(list))
			for _, p := range list {
				h := scores[p.doc]
				h.ID, h.terms = p.doc, h.terms+1
				h.Score += weight * p.freq * (k1 + 1) / (p.freq + k1*(1-b+b*p.length/average))
				if exact {
					h.Exact++
				}
				scores[p.doc] = h
			}
		}
		complete := map[int64]Hit{}
		for doc, h := range scores {
			if h.terms == len(terms) {
				complete[doc] = h
			}
		}
		if hits, err = best(r, complete, q.Keep, phraseCandidates); err == nil {
			err = markPhrases(hits, q)
		}
		if err != nil {
			return err
		}
		others, err := best(r, scores, q.Keep, q.K)
		for _, h := range others {
			if !slices.ContainsFunc(hits[:min(len(hits), phraseCandidates)], func(o Hit) bool { return o.ID == h.ID }) {
				hits = append(hits, h)
			}
		}
		slices.SortFunc(hits, func(x, y Hit) int { return cmp.Or(byRank(x, y), cmp.Compare(x.ID, y.ID)) })
		hits = hits[:min(len(hits), q.K)]
		return err
	})
	return hits, err
}

// invert returns the postings of terms in passages, and counts the passages into state.
func invert(passages []Passage, terms []queryTerm, state *State) map[string][]posting {
	lists := map[string][]posting{}
	for _, p := range passages {
		all, freq := passageTerms(p.Text), map[string]float64{}
		state.Passages++
		state.Terms += len(all)
		for _, term := range all {
			freq[term]++
		}
		for _, term := range terms {
			if f := freq[term.text]; f > 0 {
				lists[term.text] = append(lists[term.text], posting{-p.ID, f, float64(len(all))})
			}
		}
	}
	return lists
}

// postings appends the postings of a term to list.
func postings(ctx context.Context, r bleve.IndexReader, term string, list []posting) ([]posting, error) {
	reader, err := r.TermFieldReader(ctx, []byte(term), termsField, true, true, false)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	var reuse bleve.TermFieldDoc
	for {
		doc, err := reader.Next(reuse.Reset())
		if doc == nil || err != nil {
			return list, cmp.Or(err, ctx.Err())
		}
		list = append(list, posting{int64(doc.ID.Value()), float64(doc.Freq), math.Round(1 / (doc.Norm * doc.Norm))})
	}
}

func byRank(x, y Hit) int {
	return cmp.Or(cmp.Compare(y.Exact, x.Exact), cmp.Compare(y.Score, x.Score))
}

// best turns the docs of the leading scores into passage IDs, until k are kept.
func best(r bleve.IndexReader, scores map[int64]Hit, keep func(int64) bool, k int) ([]Hit, error) {
	ranked := make([]Hit, 0, len(scores))
	for _, h := range scores {
		ranked = append(ranked, h)
	}
	slices.SortFunc(ranked, byRank)
	var kept []Hit
	for _, h := range ranked {
		// Ties with the last are all taken, since bleve's numbering is no stable order.
		if len(kept) >= k && byRank(kept[k-1], h) != 0 {
			break
		}
		if h.ID < 0 {
			h.ID = -h.ID
		} else {
			id, err := r.ExternalID(bleve.NewIndexInternalID(nil, uint64(h.ID)))
			if err != nil {
				return nil, err
			}
			if h.ID, err = strconv.ParseInt(id, 10, 64); err != nil {
				return nil, ErrUnusable
			}
		}
		if keep(h.ID) {
			kept = append(kept, h)
		}
	}
	slices.SortFunc(kept, func(x, y Hit) int { return cmp.Or(byRank(x, y), cmp.Compare(x.ID, y.ID)) })
	return kept[:min(len(kept), k)], nil
}
