// Package gather finds the passages that a node of a plan is answered from.
package gather

import (
	"cmp"
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/index"
)

const (
	// A passage whose logit is this far below the best one's is not worth reading.
	rankGap = 7
	// shortTokens is the most in a document that is read whole.
	shortTokens = 600
)

// Ranking is the passages for a node, the best first.
type Ranking struct {
	Passages   []*evidence.Passage
	Expansions []string
	Asides     []evidence.Aside
	// Candidates counts the documents that the question may mean, if they were made from
	// one template and it names none. It is Ambiguous if they differ on the point.
	Candidates int
	Ambiguous  bool
}

// A searcher keeps to a node's scope.
type searcher struct {
	env.Env
	whole env.Corpus // the request's scope
	in    plan.Scope
}

func within(e env.Env, in plan.Scope) searcher {
	s := searcher{e, e.View, in}
	if in.Documents != nil {
		s.View = e.Index().Only(in.Documents)
	}
	return s
}

// passageOf labels a passage with whose it is, since a contract says only "the Tenant".
func (s searcher) passageOf(p index.Passage) *evidence.Passage {
	if whose := s.in.Whose[p.Doc]; whose != "" {
		p.Title = whose
	}
	return &evidence.Passage{Passage: p}
}

// Rank ranks the passages for a node. ranked, unless it is nil, is the node's Shortlist already.
func Rank(ctx context.Context, e env.Env, n plan.Node, expansion string, ranked []*evidence.Passage) (r Ranking, err error) {
	s := within(e, n.In)
	if r.Passages = ranked; ranked == nil {
		r.Passages, err = s.shortlist(ctx, cmp.Or(n.In.Query, n.Question))
	}
	if err != nil || len(r.Passages) == 0 {
		return r, err
	}
	if n.In.Documents != nil {
		r = s.withAmendment(n.Question, r)
	} else {
		r, err = s.withCandidates(ctx, n.Question, r)
	}
	if err != nil || r.Ambiguous {
		return r, err
	}
	return s.expand(ctx, n.Question, expansion, r)
}

// Worth counts the leading passages that are worth reading, up to a limit.
func Worth(ranked []*evidence.Passage, most int) int {
	if i := slices.IndexFunc(ranked, func(p *evidence.Passage) bool { return p.Rank < ranked[0].Rank-rankGap }); i >= 0 {
		return min(most, i)
	}
	return min(most, len(ranked))
}

// Round records what is read for a node: the first of its ranked passages, widened and
// pruned, or all of a scope that is one short document.
func Round(ctx context.Context, e env.Env, n plan.Node, ranked []*evidence.Passage, width int) (*evidence.Round, error) {
	defer e.Trace.Enter(trace.Shortlist)()
	s := within(e, n.In)
	all, err := s.shortDocument(ctx)
	if err != nil {
		return nil, err
	}
	if all != nil {
		for i, p := range all {
			if known := evidence.Find(ranked, p.Passage); known != nil && known.ID == p.ID {
				all[i] = known
			}
		}
		return e.Trace.Record(evidence.NewRound(n.Question, all, len(all))), nil
	}
	round := evidence.NewRound(n.Question, ranked, width)
	if round.Passages, err = widen(ctx, e.View, round.Passages, n.Op == plan.Quote || n.Op == plan.List || n.Op == plan.Explain); err != nil {
		return nil, err
	}
	round.Others = evidence.Without(round.Others, round.Passages...)
	if e.Trace.Record(round); n.Op == plan.Quote || n.Op == plan.List || n.Op == plan.Explain || e.Skips(trace.Shortlist, trace.Prune) {
		return round, nil
	}
	return round, prune(ctx, e, n.Question, round.Passages)
}

// Extent counts the documents and passages in a node's scope. A retrieval server's are 0.
func Extent(ctx context.Context, e env.Env, n plan.Node) (index.Counts, error) {
	return within(e, n.In).count(ctx)
}

func (s searcher) count(ctx context.Context) (index.Counts, error) {
	if s.Index() == nil {
		return index.Counts{}, nil
	}
	return s.Index().Count(ctx)
}

// shortDocument returns the passages of a scope that is one short document, or else nil.
func (s searcher) shortDocument(ctx context.Context) ([]*evidence.Passage, error) {
	const few = 12
	if c, err := s.count(ctx); err != nil || c.Documents != 1 || c.Passages > few {
		return nil, err
	}
	entries, err := s.Index().List(ctx)
	if len(entries) != 1 {
		return nil, err
	}
	all, err := s.passagesOf(ctx, entries[0].Number)
	if size(all) > shortTokens {
		return nil, err
	}
	return all, err
}

func (s searcher) passagesOf(ctx context.Context, document int64) (out []*evidence.Passage, _ error) {
	passages, err := s.View.PassagesOf(ctx, document)
	for _, p := range passages {
		out = append(out, s.passageOf(p))
	}
	return out, err
}

func size(passages []*evidence.Passage) (tokens int) {
	for _, p := range passages {
		tokens += evidence.Tokens(p.Text)
	}
	return tokens
}
