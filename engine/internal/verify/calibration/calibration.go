// Package calibration turns the checks of a claim into the probability that it is
// right, by logistic regression on their log-odds.
package calibration

import (
	"maps"
	"math"
	"slices"
)

// Checks holds the result, from 0 to 1, of each check that ran.
type Checks map[string]float64

// The checks. Numbers is the mechanical one, which no other outweighs.
const (
	Numbers    = "numbers"
	Entailment = "entailment"
	SelfCheck  = "self_check"
	Answer     = "answer_probability"
	Note       = "note"
	Pointer    = "pointer"
	Verbal     = "verbal"
	Coverage   = "coverage"
	Agreement  = "agreement"
)

const bias = "bias"

// Least is the support that a claim needs.
const Least = 0.62

// unfitted weighs the checks of models that have no Fit.
var unfitted = map[string]float64{bias: -0.85, SelfCheck: 0.4, Entailment: 0.3, Note: 0.2, Agreement: 0.65}

// Models is what a Fit is for.
type Models struct {
	Generator string `json:"generator"`
	Judge     string `json:"judge"`
	English   bool   `json:"english"`
	// Basis is that of the claims. A Fit with none weighed other checks than today's, and fits no claim.
	Basis string `json:"basis,omitempty"`
}

// A Fit weighs the checks. One with no Weights is not calibrated.
type Fit struct {
	Models
	Answers int                `json:"answers"` // that it was fitted on
	Weights map[string]float64 `json:"weights"`
}

// Support returns the probability that a claim with these checks is right.
func (f Fit) Support(c Checks) float64 {
	weights, most := f.Weights, c[Numbers]
	if weights == nil {
		weights = unfitted
		if share, partly := c[Coverage]; partly { // only a fit knows what the unread part is likely to hold
			most *= share
		}
	}
	sum := 0.0
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		sum += weights[name] * c.feature(name)
	}
	return most * Probability(sum)
}

// Probability converts log-odds.
func Probability(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// feature is a check's log-odds, within limits that keep one sure check from outweighing the
// rest. They are wide, since a generator leans to yes and tells most beyond 0.999. A check that
// did not run says nothing.
func (c Checks) feature(name string) float64 {
	const limit = 12
	p, ran := c[name]
	if name == bias {
		return 1
	} else if !ran {
		return 0
	}
	return max(-limit, min(limit, math.Log(p/(1-p))))
}

// An Example is a decided claim, and whether it was right.
type Example struct {
	Checks Checks
	Right  bool
}

// MinExamples is the fewest that a fit takes, and MinOfEach how many of them must be
// right and how many wrong.
const (
	MinExamples = 30
	MinOfEach   = 5
)

// New fits some examples. If they are too few, the Fit has no Weights.
func New(m Models, examples []Example) Fit {
	f, right, weights := Fit{Models: m, Answers: len(examples)}, 0, map[string]float64{bias: 0}
	for _, e := range examples {
		if e.Right {
			right++
		}
		for name := range e.Checks {
			weights[name] = 0
		}
	}
	if f.Answers < MinExamples || min(right, f.Answers-right) < MinOfEach {
		return f
	}
	delete(weights, Numbers)
	f.Weights = weights
	const sweeps = 300
	for range sweeps {
		for _, name := range slices.Sorted(maps.Keys(weights)) {
			weights[name] = f.improved(name, examples)
		}
	}
	for name, w := range weights {
		weights[name] = math.Round(w*1000) / 1000
	}
	return f
}

// improved returns a weight after one step downhill. A better check never lowers the support,
// and a penalty keeps a small sample's weights near what is expected: that every check counts a
// little, and the blind one the most.
func (f Fit) improved(name string, examples []Example) float64 {
	expected, penalty, least := 0.15, 50.0, 0.0
	switch name {
	case SelfCheck:
		expected = unfitted[SelfCheck]
	case bias:
		penalty, least = 0, math.Inf(-1)
	}
	slope, bound := penalty*(f.Weights[name]-expected), penalty
	for _, e := range examples {
		miss, x := f.Support(e.Checks), e.Checks.feature(name)
		if e.Right {
			miss--
		}
		slope, bound = slope+miss*x, bound+x*x/4
	}
	return max(least, f.Weights[name]-slope/bound)
}
