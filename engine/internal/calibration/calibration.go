// Package calibration turns the checks of an answer into the probability that it is
// right, by logistic regression on their log-odds.
package calibration

import (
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
)

const bias = "bias"

var weighed = []string{bias, Entailment, SelfCheck, Answer}

// Models is what a Fit is for.
type Models struct {
	Generator string `json:"generator"`
	Judge     string `json:"judge"`
	English   bool   `json:"english"`
}

// A Fit weighs the checks. One with no Weights takes the geometric mean of the
// entailment and the generator's own check.
type Fit struct {
	Models
	Answers int                `json:"answers"` // that it was fitted on
	Weights map[string]float64 `json:"weights"`
}

// Support returns the probability that an answer with these checks is right.
func (f Fit) Support(c Checks) float64 {
	if f.Weights == nil {
		return c[Numbers] * math.Sqrt(c[Entailment]*c[SelfCheck])
	}
	sum := 0.0
	for _, name := range weighed {
		sum += f.Weights[name] * c.feature(name)
	}
	return c[Numbers] / (1 + math.Exp(-sum))
}

// Least is the support that an answer needs. With a fit, it is set so that about four in five of
// the answers shown are right.
func (f Fit) Least() float64 {
	if f.Weights == nil {
		return 0.5
	}
	return 0.55
}

// feature is a check's log-odds, within limits that keep one sure check from
// outweighing the rest. A check that did not run says nothing.
func (c Checks) feature(name string) float64 {
	const limit = 6
	p, ran := c[name]
	if name == bias {
		return 1
	} else if !ran {
		return 0
	}
	return max(-limit, min(limit, math.Log(p/(1-p))))
}

// An Example is a judged answer, and whether it was right.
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

// New fits the examples that passed the mechanical check. If they are too few, the Fit
// has no Weights.
func New(m Models, examples []Example) Fit {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return e.Checks[Numbers] == 0 })
	f, right := Fit{Models: m, Answers: len(examples)}, 0
	for _, e := range examples {
		if e.Right {
			right++
		}
	}
	if f.Answers < MinExamples || min(right, f.Answers-right) < MinOfEach {
		return f
	}
	// Projected gradient descent: a better check never lowers the support. The
	// penalty keeps a small sample's weights small.
	const steps, rate, penalty = 1000, 0.1, 1
	f.Weights = map[string]float64{}
	for range steps {
		slopes := make([]float64, len(weighed))
		for _, e := range examples {
			miss := f.Support(e.Checks)
			if e.Right {
				miss--
			}
			for i, name := range weighed {
				slopes[i] += miss * e.Checks.feature(name)
			}
		}
		step := rate / float64(f.Answers)
		f.Weights[bias] -= step * slopes[0]
		for i, name := range weighed[1:] {
			f.Weights[name] = max(0, f.Weights[name]-step*(slopes[i+1]+penalty*f.Weights[name]))
		}
	}
	for name, w := range f.Weights {
		f.Weights[name] = math.Round(w*1000) / 1000
	}
	return f
}
