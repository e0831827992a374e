package gather

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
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
func Shortlist(ctx context.Context, e env.Env, query string) ([]*evidence.Passage, error) {
	return within(e, plan.Scope{}).shortlist(ctx, query)
}

func (s searcher) shortlist(ctx context.Context, query string) ([]*evidence.Passage, error) {
	pool, err := s.retrieve(ctx, index.Query{Text: query, K: candidates})
	if err != nil || len(pool) == 0 {
		return nil, err
	}
	if s.Skips(trace.Shortlist) {
		return pool, nil
	} else if s.Skips(trace.Links) {
		return pool, Order(ctx, s.Env, query, pool)
	}
	defer s.Trace.Begin(trace.Shortlist)()
	list := shortlist{searcher: s, query: query, english: evidence.English(query, pool), pool: pool}
	if err := rank(ctx, s.Env, list.english, query, pool); err != nil {
		return nil, err
	}
	// A cross-encoder that believes in none of them orders them no better than the search did.
	ordered := slices.Clone(pool)
	if sortByRank(ordered); ordered[0].Rank < EvenOdds {
		list.pool = fuse([][]*evidence.Passage{ordered, pool})
	}
	named, err := s.View.Named(ctx, query)
	if err != nil {
		return nil, err
	}
	asked, err := list.add(ctx, named)
	if err != nil {
		return nil, err
	}
	for _, p := range asked {
		p.Rank += namedBonus
	}
	sortByRank(list.pool)

	raised := map[*evidence.Passage]float64{}
	for _, from := range slices.Clone(list.pool[:min(linkSources, len(list.pool))]) {
		linked, err := list.follow(ctx, from)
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
	sortByRank(list.pool)
	return list.pool, nil
}

type shortlist struct {
	searcher
	query   string
	english bool
	pool    []*evidence.Passage
}

// add ranks the passages that the pool lacks and puts them in. It returns the
// best one of each document or section among them.
func (s *shortlist) add(ctx context.Context, passages []index.Passage) (best []*evidence.Passage, err error) {
	var all, fresh []*evidence.Passage
	for _, found := range passages[:min(len(passages), maxLinks)] {
		p := evidence.Find(s.pool, found)
		if p == nil {
			p = s.passageOf(found)
			s.pool, fresh = append(s.pool, p), append(fresh, p)
		}
		all = append(all, p)
	}
	if err := rank(ctx, s.Env, s.english && evidence.English(s.query, fresh), s.query, fresh); err != nil {
		return nil, err
	}
	sortByRank(all)
	for _, p := range all {
		if !slices.ContainsFunc(best, func(b *evidence.Passage) bool { return b.Label() == p.Label() }) {
			best = append(best, p)
		}
	}
	return best, nil
}

// follow returns the passages that from names by clause, title, heading or file
// name. If there are none, it searches for the capitalised names in it.
func (s *shortlist) follow(ctx context.Context, from *evidence.Passage) ([]*evidence.Passage, error) {
	all, err := s.whole.Named(ctx, from.Text)
	if err != nil {
		return nil, err
	}
	named := slices.DeleteFunc(slices.Clone(all), func(p index.Passage) bool { return p.Label() == from.Label() || !s.reaches(p, from, all) })
	clauses, err := s.referredTo(ctx, from.Whole())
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

// reaches reports whether a link may be followed. One leaves the scope only for a document that
// it names by a title of its own: other contracts share this one's title and headings.
func (s *shortlist) reaches(p index.Passage, from *evidence.Passage, named []index.Passage) bool {
	if s.in.Documents == nil || slices.Contains(s.in.Documents, p.Doc) {
		return true
	}
	namesake := slices.ContainsFunc(named, func(o index.Passage) bool { return o.Doc != p.Doc && o.Title == p.Title })
	return !namesake && strings.Contains(text.Fold(from.Text), text.Fold(p.Title))
}

var capitalisedName = regexp.MustCompile(`\p{Lu}[\p{L}\d'’-]+(?: \p{Lu}[\p{L}\d'’-]+)+`)

// mentioning returns, for each name that from has and the query lacks, another
// passage that opens by speaking of it.
func (s *shortlist) mentioning(ctx context.Context, from *evidence.Passage) (found []index.Passage, err error) {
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
