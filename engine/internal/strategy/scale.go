package strategy

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/match"
)

// searches is how many turns of a branch may search. One more turn may answer.
const searches = 4

// A scaling follows several branches to an answer each, and lets them vote.
type scaling struct {
	budget int     // answers
	merge  bool    // whether identical queries are searched once
	alpha  float64 // how sharply weaker queries are dropped; 0 keeps all
}

var (
	single   = scaling{budget: 1}
	scalings = map[string]scaling{"guided": {5, true, 7.5}, "merged": {5, true, 0}, "vote": {5, false, 0}}
)

// A move is one turn of a branch: a final outcome, a query, or neither.
type move struct {
	written, note, query string
	final                bool
	outcome              step.Outcome // as it stands, if the branch must end here
	found                *step.Round
}

// A branch is the moves so far.
type branch []move

type (
	// A mover is called on a fork of the run.
	mover    func(context.Context, *step.Run, branch) (move, error)
	searcher func(ctx context.Context, r *step.Run, query string) (*step.Round, error)
)

func (b branch) last() move { return b[len(b)-1] }

// score is that of the best passage that the branch's latest search found.
func (b branch) score() float64 {
	best := 1.0
	for _, p := range b.last().found.Kept() {
		best = max(best, p.Verbal)
	}
	return best
}

func (s scaling) run(ctx context.Context, r *step.Run, next mover, search searcher) (step.Outcome, error) {
	live, random := []branch{nil}, rand.New(rand.NewPCG(uint64(r.Seed), 0))
	var ended []branch
	found := map[string]*step.Round{}
	for turn := 0; len(live) > 0; turn++ {
		parents := share(s.budget-len(ended), len(live))
		moves := make([]move, len(parents))
		err := r.Fork(ctx, len(moves), func(ctx context.Context, i int, fork *step.Run) (err error) {
			moves[i], err = next(ctx, fork, live[parents[i]])
			return err
		})
		if err != nil {
			return step.Outcome{}, err
		}
		families := make([][]branch, len(live))
		for i, m := range moves {
			parent, family := slices.Clip(live[parents[i]]), &families[parents[i]]
			if m.final || turn == searches {
				ended = append(ended, append(parent, m))
				continue
			}
			if s.merge && slices.ContainsFunc(*family, func(b branch) bool { return b.last().query == m.query }) {
				continue
			}
			if m.query != "" && (!s.merge || found[m.query] == nil) {
				if found[m.query], err = search(ctx, r, m.query); err != nil {
					return step.Outcome{}, err
				}
			}
			m.found = found[m.query]
			*family = append(*family, append(parent, m))
		}
		live = nil
		for _, family := range families {
			live = append(live, s.survivors(family, random)...)
		}
		slices.SortStableFunc(live, func(a, b branch) int { return cmp.Compare(b.score(), a.score()) })
	}
	winner, votes := vote(ended)
	winner.record()
	outcome := winner.last().outcome
	if s.budget > 1 {
		outcome.Votes = votes
	}
	return outcome, nil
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
func (s scaling) survivors(family []branch, random *rand.Rand) []branch {
	best := 0.0
	for _, b := range family {
		best = max(best, b.score())
	}
	return slices.DeleteFunc(family, func(b branch) bool { return random.Float64() >= math.Pow(b.score()/best, s.alpha) })
}

// vote returns a branch with the commonest answer: the best supported of them, or else the
// first. Empty answers have no vote, nor have others where a judge has supported any.
func vote(ended []branch) (winner branch, votes map[string]int) {
	supported := func(b branch) bool { return b.last().outcome.Best().Verdict == verify.Supported }
	if slices.ContainsFunc(ended, supported) {
		ended = slices.DeleteFunc(ended, func(b branch) bool { return !supported(b) })
	}
	answer := func(b branch) string { return match.Normal(b.last().outcome.Guess) }
	votes = map[string]int{}
	for _, b := range ended {
		if answer(b) != "" {
			votes[answer(b)]++
		}
	}
	return slices.MaxFunc(ended, func(a, b branch) int {
		return cmp.Or(cmp.Compare(votes[answer(a)], votes[answer(b)]), cmp.Compare(a.last().outcome.Best().Support, b.last().outcome.Best().Support))
	}), votes
}

// passages returns what the branch's searches kept, each once.
func (b branch) passages() (kept []*step.Passage) {
	for _, m := range b {
		kept = append(kept, step.Without(m.found.Kept(), kept...)...)
	}
	return kept
}

// record puts the branch's notes on the rounds that they followed.
func (b branch) record() {
	step.Number(b.passages())
	var latest *step.Round
	for _, m := range b {
		if latest != nil && m.note != "" {
			latest.Note = m.note
		}
		latest = cmp.Or(m.found, latest)
	}
}
