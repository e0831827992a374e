package gather

import (
	"context"
	"regexp"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/index"
)

var (
	// A reference has a word that says so, since 9.2 may be a measure.
	clauseReference = regexp.MustCompile(`(?i)(?:\b(?:clause|section|article|paragraph)s? |§ ?)(\d+(?:\.\d+)*)|\b(?:as in|out in|provided in|subject to|see|under) (\d+(?:\.\d+)+)|第 ?(\d+(?:\.\d+)*) ?[条款节]`)
	clauseStart     = regexp.MustCompile(`(?m)^\s*(?:(?i:clause|section|article) |§ ?|第 ?)?(\d+(?:\.\d+)*)(?:[.):]? |[条款节、]|\p{Han})`)
)

// Referred cites the clauses of its own document that a quote refers to.
func Referred(ctx context.Context, e env.Env, from evidence.Citation) ([]evidence.Citation, error) {
	return within(e, plan.Scope{}).referredTo(ctx, from)
}

func (s searcher) referredTo(ctx context.Context, from evidence.Citation) (clauses []evidence.Citation, _ error) {
	references := clauseReference.FindAllStringSubmatch(from.Text(), maxLinks)
	if references == nil {
		return nil, nil
	}
	passages, err := s.View.PassagesOf(ctx, from.Passage.Doc)
	for _, m := range references {
		for _, p := range passages {
			if start, end := clauseIn(p, m[1]+m[2]+m[3]); end > 0 {
				clauses = append(clauses, evidence.Citation{Passage: s.passageOf(p), Start: start, End: end})
				break
			}
		}
	}
	return clauses, err
}

// clauseIn returns the bytes of a passage that are the clause with a number, if any are.
func clauseIn(p index.Passage, number string) (start, end int) {
	starts := clauseStart.FindAllStringSubmatchIndex(p.Text, -1)
	for i, m := range starts {
		if p.Text[m[2]:m[3]] != number {
			continue
		}
		if end = len(p.Text); i+1 < len(starts) {
			end = starts[i+1][0]
		}
		return m[0], end
	}
	if slices.ContainsFunc(p.Headings, func(heading string) bool {
		m := clauseStart.FindStringSubmatch(heading + " ")
		return m != nil && m[1] == number
	}) {
		return 0, len(p.Text)
	}
	return 0, 0
}
