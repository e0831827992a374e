package gather

import (
	"context"
	"regexp"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/index"
)

// A reference has a word that says so, since 9.2 may be a measure.
var clauseReference = regexp.MustCompile(`(?i)(?:\b(?:clause|section|article|paragraph)s? |§ ?)(\d+(?:\.\d+)*)|\b(?:as in|out in|provided in|subject to|see|under) (\d+(?:\.\d+)+)|第 ?(\d+(?:\.\d+)*) ?[条款节]`)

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
	for _, b := range p.Blocks {
		if b.Kind == index.Clause && b.Number == number {
			start = max(b.Start, p.Start) - p.Start
			return start, start + len(strings.TrimSpace(p.Text[start:min(b.End, p.End)-p.Start]))
		}
	}
	return 0, 0
}
