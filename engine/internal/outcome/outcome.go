// Package outcome holds what a strategy made of a question, before it is put into words.
package outcome

import (
	"math"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/tally"
	"github.com/gloss/gloss/engine/internal/verify"
)

// Outcome is the end of a question. With no decisions, nothing was found.
type Outcome struct {
	Kind plan.Kind
	// Guess is the best short answer, whether it stands or not.
	Guess     string
	Decisions []verify.Decision
	Asides    []evidence.Aside
	// Computation says how a Queried decision came about, and Fault why there is none.
	Computation *Computation
	Fault       *tally.Fault
	// Candidates and Ambiguous are a gather.Ranking's.
	Candidates int
	Ambiguous  bool
	// Unanswered names the sides of a comparison for which nothing stands.
	Unanswered []string
	// Passages counts those of the one document that a claim of absence is about.
	Passages int
	// Empty says that there was no text in scope.
	Empty bool
	// Late says that the deadline came first. The Asides are then the likeliest passages.
	Late bool
	// Transcript is the generator's whole turn in a tag loop.
	Transcript string
	// Votes counts each answer of a question that branched.
	Votes map[string]int
}

// A Computation is one over the rows of some tables.
type Computation struct {
	Words                string
	Tables               []string
	Rows, Unread, Hidden int
}

// OverRows reports whether every row of a table was read, for a Computation or a Fault.
func (o Outcome) OverRows() bool { return o.Computation != nil || o.Fault != nil }

// Of is the outcome of one decision.
func Of(d verify.Decision) Outcome {
	if d.Text == "" {
		return Outcome{}
	}
	return Outcome{Guess: d.Answer, Decisions: []verify.Decision{d}}
}

// Unchecked is the outcome of an answer that goes through no gate.
func Unchecked(answer string) Outcome {
	return Of(verify.Undecided(verify.Claim{Answer: answer, Text: answer}))
}

// Best returns the decision that stands best: the one with the most support among the
// supported, else the unchecked, else the first.
func (o Outcome) Best() verify.Decision {
	standing := func(d verify.Decision) float64 {
		switch d.Verdict {
		case verify.Supported:
			return 2 + d.Support
		case verify.Unchecked:
			return 1
		}
		return 0
	}
	best := verify.Decision{Verdict: verify.NotFound, Support: math.NaN()}
	for i, d := range o.Decisions {
		if i == 0 || standing(d) > standing(best) {
			best = d
		}
	}
	return best
}

// Better chooses between an outcome and one from a further reading.
func Better(first, second Outcome) Outcome {
	a, b := first.Best(), second.Best()
	if len(first.Decisions) == 0 || b.Stands() && !a.Stands() || b.Stands() == a.Stands() && b.Support > a.Support {
		return second
	}
	return first
}
