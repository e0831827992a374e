package step

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

const (
	candidates  = 20 // passages that the cross-encoder orders
	linkSources = 2  // best passages whose links are followed
	maxLinks    = 8  // followed from one text
	namedBonus  = 4  // added to the logit of a passage that the query names
)

// Shortlist retrieves passages for a query, and orders them and the passages
// that the best of them name. A second hop seldom looks like the question, so a
// named passage takes part of its rank from the one that names it.
func (r *Run) Shortlist(ctx context.Context, query string) ([]*Passage, error) {
	pool, err := r.Retrieve(ctx, index.Query{Text: query, K: candidates})
	if err != nil || len(pool) == 0 {
		return nil, err
	}
	if r.Skips(StageShortlist) {
		return pool, nil
	} else if r.Skips(Links) {
		return pool, r.Order(ctx, query, pool)
	}
	defer r.begin(StageShortlist)()
	s := shortlist{Run: r, query: query, english: english(query, pool), pool: pool}
	if err := r.rank(ctx, s.english, query, pool); err != nil {
		return nil, err
	}
	named, err := r.View.Named(ctx, query)
	if err != nil {
		return nil, err
	}
	asked, err := s.add(ctx, named)
	if err != nil {
		return nil, err
	}
	for _, p := range asked {
		p.Rank, p.named = p.Rank+namedBonus, true
	}
	sortByRank(s.pool)

	raised := map[*Passage]float64{}
	for _, from := range slices.Clone(s.pool[:min(linkSources, len(s.pool))]) {
		linked, err := s.follow(ctx, from)
		if err != nil {
			return nil, err
		}
		for _, p := range linked {
			raised[p] = max(raised[p], min(from.Rank-0.01, 0.7*from.Rank+0.3*p.Rank+0.5)-p.Rank)
		}
	}
	for p, by := range raised {
		p.Rank += by
	}
	sortByRank(s.pool)
	return s.pool, nil
}

type shortlist struct {
	*Run
	query   string
	english bool
	pool    []*Passage
}

// add ranks the passages that the pool lacks and puts them in. It returns the
// best one of each document or section among them.
func (s *shortlist) add(ctx context.Context, passages []index.Passage) (best []*Passage, err error) {
	var all, fresh []*Passage
	for _, found := range passages[:min(len(passages), maxLinks)] {
		p := find(s.pool, found)
		if p == nil {
			p = s.passageOf(found)
			s.pool, fresh = append(s.pool, p), append(fresh, p)
		}
		all = append(all, p)
	}
	if err := s.rank(ctx, s.english && english(s.query, fresh), s.query, fresh); err != nil {
		return nil, err
	}
	sortByRank(all)
	for _, p := range all {
		if !slices.ContainsFunc(best, func(b *Passage) bool { return b.Label() == p.Label() }) {
			best = append(best, p)
		}
	}
	return best, nil
}

// follow returns the passages that from names by clause, title, heading or file
// name. If there are none, it searches for the capitalised names in it.
func (s *shortlist) follow(ctx context.Context, from *Passage) ([]*Passage, error) {
	named, err := s.View.Named(ctx, from.Text)
	if err != nil {
		return nil, err
	}
	named = slices.DeleteFunc(named, func(p index.Passage) bool { return p.Label() == from.Label() })
	clauses, err := s.referredTo(ctx, from, from.Text)
	if err != nil {
		return nil, err
	}
	for _, c := range clauses {
		if c.Passage.ID != from.ID {
			named = slices.Insert(named, 0, c.Passage.Passage)
		}
	}
	if len(named) == 0 {
		if named, err = s.mentioning(ctx, from); err != nil {
			return nil, err
		}
	}
	return s.add(ctx, named)
}

var capitalisedName = regexp.MustCompile(`\p{Lu}[\p{L}\d'’-]+(?: \p{Lu}[\p{L}\d'’-]+)+`)

// mentioning returns, for each name that from has and the query lacks, another
// passage that opens by speaking of it.
func (s *shortlist) mentioning(ctx context.Context, from *Passage) (found []index.Passage, err error) {
	const names, opening = 4, 120
	known := text.Fold(s.query + " " + from.Label())
	for _, name := range capitalisedName.FindAllString(from.Text, names) {
		name = text.Fold(strings.TrimPrefix(name, "The "))
		if strings.Contains(known, name) {
			continue
		}
		hits, err := s.View.Search(ctx, index.Query{Text: name, K: 3, Mode: index.Keyword})
		if err != nil {
			return nil, err
		}
		for _, hit := range hits {
			if at := strings.Index(text.Fold(hit.Text), name); hit.ID != from.ID && at >= 0 && at < opening {
				found = append(found, hit.Passage)
				break
			}
		}
	}
	return found, nil
}
