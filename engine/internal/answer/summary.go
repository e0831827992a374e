package answer

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/match"
)

const (
	partFacts    = 6
	summaryFacts = 12
)

// summarise notes the main facts of each part of a document, and then the main facts among the
// notes, until few are left. Of several documents it reads each one's first part. At every
// level, only those facts stay that the gate finds in the source.
func (a asker) summarise(ctx context.Context, n plan.Node) (out outcome.Outcome, _ error) {
	documents, err := gather.Subject(ctx, a.Env, n)
	if err != nil || len(documents) == 0 {
		return out, err
	}
	parts, each := read.Parts(documents[0]), partFacts
	if len(documents) > 1 {
		parts, each = nil, min(3, summaryFacts/len(documents))
		for _, d := range documents {
			parts = append(parts, read.Parts(d)[0])
		}
	}
	a.Trace.Rounds = append(a.Trace.Rounds, &evidence.Round{Query: a.question, Passages: slices.Concat(parts...)})
	var facts []verify.Decision
	for i, part := range parts {
		a.Trace.Emit(trace.Event{Stage: trace.Note, Done: i, Total: len(parts)})
		found, err := a.mainFacts(ctx, part, nil, max(each, 1))
		if err != nil {
			return out, err
		}
		facts = withNew(facts, found)
	}
	for len(facts) > summaryFacts {
		if facts, err = a.merge(ctx, facts); err != nil {
			return out, err
		}
	}
	return outcome.Outcome{Guess: strings.Join(textsOf(facts), " "), Decisions: facts}, nil
}

// merge returns the main facts of each group of some, or the first of them if none stands.
func (a asker) merge(ctx context.Context, facts []verify.Decision) (merged []verify.Decision, _ error) {
	groups := (len(facts) + summaryFacts - 1) / summaryFacts
	for group := range slices.Chunk(facts, (len(facts)+groups-1)/groups) {
		var rests []evidence.Sentence
		for _, f := range group {
			rests = append(rests, f.Rests...)
		}
		found, err := a.mainFacts(ctx, evidence.Passages(rests), textsOf(group), partFacts)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			found = group[:min(len(group), partFacts)]
		}
		merged = withNew(merged, found)
	}
	return merged, nil
}

func (a asker) mainFacts(ctx context.Context, sources []*evidence.Passage, earlier []string, n int) ([]verify.Decision, error) {
	claims, err := read.MainFacts(ctx, a.Env, a.question, sources, earlier, n)
	if err != nil {
		return nil, err
	}
	a.Env = a.Quiet()
	decisions, err := a.decideAll(ctx, claims)
	return slices.DeleteFunc(decisions, func(d verify.Decision) bool { return !d.Stands() }), err
}

// withNew appends the facts that no earlier one already says.
func withNew(facts, more []verify.Decision) []verify.Decision {
	for _, f := range more {
		if !slices.ContainsFunc(facts, func(earlier verify.Decision) bool { return match.Overlap(f.Text, earlier.Text) > 0.85 }) {
			facts = append(facts, f)
		}
	}
	return facts
}

func textsOf(facts []verify.Decision) (texts []string) {
	for _, f := range facts {
		texts = append(texts, f.Text)
	}
	return texts
}
