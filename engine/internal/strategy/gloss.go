package strategy

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
)

const (
	firstRound  = 4 // passages that are read at most
	secondRound = 2
	// A passage whose logit is this far below the best one's is not worth reading.
	rankGap = 7
	// An answer with this much support is seldom bettered by a second round.
	likely = 0.5
)

// An effort says how many of the question's own passages make the first round, and
// answers from that.
type effort struct {
	width  func(ranked []*step.Passage) int
	answer func(context.Context, *step.Run, *step.Round) (step.Outcome, error)
	work   step.Work
}

var (
	fastEffort   = effort{worthReading, fast, step.Fast}
	normalEffort = effort{worthReading, normal, step.Normal}
)

func worthReading(ranked []*step.Passage) int {
	return min(firstRound, atLeast(ranked, ranked[0].Rank-rankGap))
}

// atLeast counts the leading passages that have some rank.
func atLeast(ranked []*step.Passage, least float64) int {
	if i := slices.IndexFunc(ranked, func(p *step.Passage) bool { return p.Rank < least }); i >= 0 {
		return i
	}
	return len(ranked)
}

// fast answers and judges.
func fast(ctx context.Context, r *step.Run, round *step.Round) (step.Outcome, error) {
	reading, err := r.Read(ctx, step.Direct, round, round.Passages)
	if err != nil {
		return step.Outcome{}, err
	}
	return conclude(ctx, reading)
}

// normal also reranks verbally and takes a note. If no answer is likely, it
// searches once more, for what the generator says is missing.
func normal(ctx context.Context, r *step.Run, round *step.Round) (step.Outcome, error) {
	reading, first, err := study(ctx, r, round, nil)
	if err != nil || settled(r, first) || !r.Affords(ctx, step.SecondRound) {
		return first, err
	}
	query, err := reading.Rewrite(ctx)
	if err != nil || query == "" {
		return first, err
	}
	ranked, err := r.Shortlist(ctx, query)
	if err != nil || len(ranked) == 0 {
		return first, err
	}
	least := max(ranked[0].Rank-rankGap, 0) // a second reading is dear, so it needs a likely passage
	ranked = step.Without(ranked, round.Passages...)
	again, err := startRound(ctx, r, query, ranked, min(secondRound, atLeast(ranked, least)))
	if again == nil {
		return first, err
	}
	_, second, err := study(ctx, r, again, round.Passages)
	return better(first, second), err
}

// settled reports whether there is no call for another search.
func settled(r *step.Run, o step.Outcome) bool {
	return o.Best().Support >= likely || r.Skips(step.StageRewrite) || r.Skips(step.StageJudge) && o.Guess != ""
}

// better chooses between an outcome and one from more passages.
func better(first, second step.Outcome) step.Outcome {
	if second.Guess == "" || first.Guess != "" && second.Best().Verdict != verify.Supported && second.Best().Support < first.Best().Support {
		return first
	}
	return second
}

// startRound takes the first n ranked passages. It returns nil if there are none.
func startRound(ctx context.Context, r *step.Run, query string, ranked []*step.Passage, n int) (*step.Round, error) {
	shortlist, others := split(ranked, n)
	shortlist, err := r.Widen(ctx, shortlist)
	if len(shortlist) == 0 {
		return nil, err
	}
	round := r.NewRound(query, shortlist, step.Without(others, shortlist...))
	if err := r.Prune(ctx, query, shortlist); err != nil {
		return nil, err
	}
	return round, nil
}

// study reranks a round's passages, and answers from them and the earlier ones.
// Those come first in the prompt, so that the cache still holds them.
func study(ctx context.Context, r *step.Run, round *step.Round, earlier []*step.Passage) (*step.Reading, step.Outcome, error) {
	passages, reranks := slices.Concat(earlier, round.Passages), !r.Skips(step.StageRerank)
	joint := r.Models.OneModel()
	if reranks && !joint {
		if err := r.RerankPointwise(ctx, round); err != nil {
			return nil, step.Outcome{}, err
		}
		passages = slices.DeleteFunc(passages, func(p *step.Passage) bool { return !p.Kept })
	}
	reading, err := r.Read(ctx, step.Noted, round, passages)
	if err == nil && reranks && joint {
		err = reading.Rerank(ctx)
	}
	if err != nil {
		return nil, step.Outcome{}, err
	}
	outcome, err := noteAndConclude(ctx, reading)
	return reading, outcome, err
}

func noteAndConclude(ctx context.Context, reading *step.Reading) (step.Outcome, error) {
	prepare := reading.Note
	if reading.Skips(step.StageNote) {
		prepare = reading.Annotate
	}
	if err := prepare(ctx); err != nil {
		return step.Outcome{}, err
	}
	return conclude(ctx, reading)
}

func conclude(ctx context.Context, reading *step.Reading) (step.Outcome, error) {
	draft, err := reading.Answer(ctx)
	if err != nil {
		return step.Outcome{}, err
	}
	return reading.Judge(ctx, draft)
}
