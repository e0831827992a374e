package papers

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/match"
)

// Searches is how many turns of a branch may search. One more turn may answer.
const Searches = 4

const temperature = 0.7

// A Scaling follows several branches to an answer each, and lets them vote.
type Scaling struct {
	budget int     // answers
	merge  bool    // whether identical queries are searched once
	alpha  float64 // how sharply weaker queries are dropped; 0 keeps all
}

// Single follows one branch, and Scalings names the ways to follow several.
var (
	Single   = Scaling{budget: 1}
	Scalings = map[string]Scaling{"guided": {5, true, 7.5}, "merged": {5, true, 0}, "vote": {5, false, 0}}
)

// A Move is one turn of a branch: a final outcome, a query, or neither.
type Move struct {
	Written, Note, Query string
	Final                bool
	Outcome              outcome.Outcome // as it stands, if the branch must end here
	found                *evidence.Round
}

// A Branch is the moves so far.
type Branch []Move

type (
	// A Mover is called on a fork of the Env.
	Mover func(context.Context, env.Env, Branch) (Move, error)
	// A Searcher returns a round, some of whose passages are Kept.
	Searcher func(ctx context.Context, e env.Env, query string) (*evidence.Round, error)
)

// Last returns the latest move.
func (b Branch) Last() Move { return b[len(b)-1] }

// score is that of the best passage that the branch's latest search found.
func (b Branch) score() float64 {
	best := 1.0
	for _, p := range b.Last().found.Kept() {
		best = max(best, p.Verbal)
	}
	return best
}

// Run follows branches until the budget of answers is spent.
func (s Scaling) Run(ctx context.Context, e env.Env, next Mover, search Searcher) (outcome.Outcome, error) {
	live, random := []Branch{nil}, rand.New(rand.NewPCG(uint64(e.Seed), 0))
	var ended []Branch
	found := map[string]*evidence.Round{}
	for turn := 0; len(live) > 0; turn++ {
		parents := share(s.budget-len(ended), len(live))
		moves := make([]Move, len(parents))
		// The branches move at once, so that the model batches their requests. The first is greedy.
		err := e.Trace.Fork(ctx, len(moves), func(ctx context.Context, i int, t *trace.Trace) (err error) {
			fork := e
			if fork.Trace = t; i > 0 {
				fork.Temperature, fork.Seed = temperature, uint32(rand.NewPCG(uint64(e.Seed), uint64(turn*s.budget+i)).Uint64())
			}
			moves[i], err = next(ctx, fork, live[parents[i]])
			return err
		})
		if err != nil {
			return outcome.Outcome{}, err
		}
		families := make([][]Branch, len(live))
		for i, m := range moves {
			parent, family := slices.Clip(live[parents[i]]), &families[parents[i]]
			if m.Final || turn == Searches {
				ended = append(ended, append(parent, m))
				continue
			}
			if s.merge && slices.ContainsFunc(*family, func(b Branch) bool { return b.Last().Query == m.Query }) {
				continue
			}
			if m.Query != "" && (!s.merge || found[m.Query] == nil) {
				if found[m.Query], err = search(ctx, e, m.Query); err != nil {
					return outcome.Outcome{}, err
				}
			}
			m.found = found[m.Query]
			*family = append(*family, append(parent, m))
		}
		live = nil
		for _, family := range families {
			live = append(live, s.survivors(family, random)...)
		}
		slices.SortStableFunc(live, func(a, b Branch) int { return cmp.Compare(b.score(), a.score()) })
	}
	winner, votes := vote(ended)
	winner.record()
	out := winner.Last().Outcome
	if s.budget > 1 {
		out.Votes = votes
	}
	return out, nil
}

// share deals a budget evenly over n branches, the first getting the remainder, and
// returns the branch of each unit.
func share(budget, n int) (branches []int) {
	for i := range budget {
		branches = append(branches, i%n)
	}
	return branches
}

// survivors keeps each of one parent's branches with probability (score / best score)^alpha.
func (s Scaling) survivors(family []Branch, random *rand.Rand) []Branch {
	best := 0.0
	for _, b := range family {
		best = max(best, b.score())
	}
	return slices.DeleteFunc(family, func(b Branch) bool { return random.Float64() >= math.Pow(b.score()/best, s.alpha) })
}

// vote returns a branch with the commonest answer: the best supported of them, or else the
// first. Empty answers have no vote, nor have others where a judge has supported any.
func vote(ended []Branch) (winner Branch, votes map[string]int) {
	supported := func(b Branch) bool { return b.Last().Outcome.Best().Verdict == verify.Supported }
	if slices.ContainsFunc(ended, supported) {
		ended = slices.DeleteFunc(ended, func(b Branch) bool { return !supported(b) })
	}
	answer := func(b Branch) string { return match.Normal(b.Last().Outcome.Guess) }
	votes = map[string]int{}
	for _, b := range ended {
		if answer(b) != "" {
			votes[answer(b)]++
		}
	}
	return slices.MaxFunc(ended, func(a, b Branch) int {
		return cmp.Or(cmp.Compare(votes[answer(a)], votes[answer(b)]), cmp.Compare(a.Last().Outcome.Best().Support, b.Last().Outcome.Best().Support))
	}), votes
}

// Passages returns what the branch's searches kept, each once.
func (b Branch) Passages() (kept []*evidence.Passage) {
	for _, m := range b {
		kept = append(kept, evidence.Without(m.found.Kept(), kept...)...)
	}
	return kept
}

// record puts the branch's notes on the rounds that they followed.
func (b Branch) record() {
	evidence.Number(b.Passages())
	var latest *evidence.Round
	for _, m := range b {
		if latest != nil && m.Note != "" {
			latest.Note = m.Note
		}
		latest = cmp.Or(m.found, latest)
	}
}
