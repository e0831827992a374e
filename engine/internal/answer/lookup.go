package answer

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/compute"
	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
)

// Passages that are read at most: for a question, and for a side, a hop or a second look.
const (
	firstRound = 4
	laterRound = 2
)

// lookUp gathers, reads and decides. If nothing stands it tries once more.
func (a asker) lookUp(ctx context.Context, n plan.Node) (out outcome.Outcome, _ error) {
	var known []*evidence.Passage
	if n.Question == a.question && n.In.Documents == nil {
		known = a.found
	}
	ranking, err := gather.Rank(ctx, a.Env, n, a.Expansion, known)
	if err == nil && len(ranking.Passages) > 0 && !ranking.Ambiguous {
		out, err = a.fromRanking(ctx, n, ranking)
	}
	if err == nil && n.Op == plan.Exists && !out.Best().Stands() {
		out, err = a.orAbsent(ctx, n, out)
	}
	out.Asides, out.Candidates, out.Ambiguous = slices.Concat(ranking.Asides, out.Asides), ranking.Candidates, ranking.Ambiguous
	return out, err
}

func (a asker) fromRanking(ctx context.Context, n plan.Node, ranking gather.Ranking) (out outcome.Outcome, _ error) {
	// The small models that rank single sentences read only English well.
	if n.Op == plan.Exists && !a.Skips(trace.Rerank) && evidence.English(n.Question, ranking.Passages[:1]) {
		sentences, err := gather.Provisions(ctx, a.Env, n, ranking.Passages)
		if err != nil {
			return out, err
		} else if len(sentences) > 0 {
			return a.findClause(ctx, n, sentences)
		}
	}
	// A total that no row states is computed before anything is read.
	var computed outcome.Outcome
	row, open := evidence.Sentence{}, false
	if n.Op == plan.Compute {
		row, open = compute.RowToTotal(n.Question, ranking.Passages[:gather.Worth(ranking.Passages, laterRound)])
	}
	if open {
		var err error
		if computed, err = a.overRows(ctx, n, row); err != nil || computed.Best().Stands() || computed.Computation != nil && computed.Computation.Rows > 1 {
			return computed, err
		}
	}
	out, err := a.fromReading(ctx, n, ranking)
	best := out.Best()
	if err != nil || best.Stands() {
		return out, err
	}
	// A question that no row answers alone may take many.
	if !open && len(best.Rests) > 0 && best.Rests[0].Table != nil && (best.Partial || n.Side == "" && a.Effort != Fast && a.Affords(ctx, env.SecondRound)) {
		computed, err = a.overRows(ctx, n, best.Rests[0])
	}
	if computed.Best().Stands() || (open || best.Partial) && computed.OverRows() {
		return computed, err
	}
	return out, err
}

func (a asker) fromReading(ctx context.Context, n plan.Node, ranking gather.Ranking) (out outcome.Outcome, _ error) {
	width := gather.Worth(ranking.Passages, firstRound)
	if n.Side != "" {
		width = min(width, laterRound+1)
	}
	deep := a.Effort == Deep && a.Affords(ctx, env.Deep)
	if deep {
		width = read.VerbalPassages
	}
	round, err := gather.Round(ctx, a.Env, n, ranking.Passages, width)
	if err != nil {
		return out, err
	}
	if round.Expansions = ranking.Expansions; deep {
		return a.branch(ctx, n, round)
	}
	if a.Effort != Fast && !a.Affords(ctx, env.Normal, round.Passages...) {
		a.Effort = Fast
	}
	for len(round.Passages) > laterRound && !a.Affords(ctx, env.Fast, round.Passages...) {
		round.Narrow(len(round.Passages) - 1)
	}
	d, err := a.readRound(ctx, n, round)
	if err == nil {
		out, err = a.withConflicts(ctx, n, round, d)
	}
	if err == nil && !out.Best().Stands() {
		out, err = a.tryAgain(ctx, n, out, evidence.Without(ranking.Passages, round.Passages...))
	}
	if best := out.Best(); err == nil && n.Op == plan.List && best.Stands() {
		out.Decisions, err = a.itemise(ctx, best)
	}
	return out, err
}

// readRound has a round's passages scored, read and noted, and their claim decided. A reranker of
// its own reads each passage alone, and the generator then reads only those that it kept.
func (a asker) readRound(ctx context.Context, n plan.Node, round *evidence.Round) (d verify.Decision, _ error) {
	passages, reranks, joint := round.Passages, a.Effort != Fast && !a.Skips(trace.Rerank), a.Models.OneModel()
	if reranks && !joint {
		if err := read.RerankAlone(ctx, a.Env, round); err != nil {
			return d, err
		}
		passages = round.Kept()
	}
	reading, err := read.Open(ctx, a.Env, n, round, passages)
	if err == nil && reranks && joint {
		err = reading.Rerank(ctx)
	}
	if err != nil {
		return d, err
	}
	return a.conclude(ctx, n, reading)
}

// conclude takes a reading's note and claim to the gate.
func (a asker) conclude(ctx context.Context, n plan.Node, reading read.Reading) (d verify.Decision, _ error) {
	claim, err := a.claimOf(ctx, n, reading)
	if err != nil || claim.Text == "" {
		return d, err
	}
	return verify.Decide(ctx, a.Env, claim)
}

func (a asker) claimOf(ctx context.Context, n plan.Node, reading read.Reading) (c verify.Claim, _ error) {
	note, err := reading.Note(ctx)
	if err != nil {
		return c, err
	} else if n.Op == plan.Quote {
		return reading.Quote(note), nil
	}
	if n.Op == plan.Compute || n.Op == plan.Each { // the generator would take long to add up wrongly
		c = reading.Quote(note)
		if c.Partial, err = a.partial(ctx, n, c.Key); err != nil || c.Partial {
			c.Answer, c.Rests, c.Text = "", c.Key, evidence.Join(c.Key)
			return c, err
		}
	}
	if c, err = reading.Answer(ctx, note); err != nil {
		return c, err
	}
	c.Partial, err = a.partial(ctx, n, c.Rests)
	return c, err
}

// partial reports whether a question takes all of some rows or documents, of which some
// evidence is a few.
func (a asker) partial(ctx context.Context, n plan.Node, rests []evidence.Sentence) (bool, error) {
	if n.Op == plan.Each {
		if extent, err := gather.Extent(ctx, a.Env, n); err != nil || extent.Documents > 1 {
			return true, err
		}
	}
	header := compute.OpenTable(n.Question, rests, a.found)
	if header == "" || n.Op == plan.Compute || n.Op == plan.Each {
		return header != "", nil
	}
	return plan.OverRows(ctx, a.Env, n.Question, header)
}

// itemise returns a decision for each item of a list, or the list's own if it has no items that stand.
func (a asker) itemise(ctx context.Context, list verify.Decision) ([]verify.Decision, error) {
	items, err := a.decideAll(ctx, read.Items(list))
	if len(items) < 2 || !slices.ContainsFunc(items, verify.Decision.Stands) {
		return []verify.Decision{list}, err
	}
	return items, err
}

func (a asker) decideAll(ctx context.Context, claims []verify.Claim) (decisions []verify.Decision, _ error) {
	for _, c := range claims {
		d, err := verify.Decide(ctx, a.Env, c)
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, d)
	}
	return decisions, nil
}
