package bench

import (
	"fmt"
	"slices"

	"github.com/gloss/gloss/engine"
)

// Figure is a run's mean of some measure, and the mean of its difference from the first
// run's on the same questions. A margin is half the width of a 95% interval.
type Figure struct {
	Mean             float64  `json:"mean"`
	Margin           *float64 `json:"margin"`
	Difference       *float64 `json:"difference"`
	DifferenceMargin *float64 `json:"difference_margin"`
}

// A Measure is what runs are compared by. It is shown in Units, to some Digits.
type Measure struct {
	Key, Title string
	Unit       float64
	Digits     int
	of         func(Result) *float64
}

// Measures lists them.
var Measures = []Measure{
	{"f1", "F1", 1, 2, func(r Result) *float64 { return r.F1 }},
	{"em", "EM", 1, 2, func(r Result) *float64 { return r.EM }},
	{"supported_right", "right when supported", 1, 2, func(r Result) *float64 {
		return oneIf(r.right(), r.Answer != nil && r.Answer.Verdict == engine.Supported && r.Facts == nil)
	}},
	{"answered", "answered", 1, 2, func(r Result) *float64 { return oneIf(r.answered(), r.F1 != nil) }},
	{"recall_at_5", "recall@5", 1, 2, func(r Result) *float64 { return r.RecallAt5 }},
	{"refusals", "refusals", 1, 2, ofAnswer(func(a *engine.Answer) *float64 { return oneIf(a.Verdict == engine.NotFound, true) })},
	{"reranker_calls", "reranker calls", 1, 1, ofAnswer(func(a *engine.Answer) *float64 { return new(float64(a.Cost.RerankerCalls)) })},
	{"seconds", "seconds", 1, 1, func(r Result) *float64 { return &r.Seconds }},
	{"flops", "TFLOPs", 1e12, 2, ofAnswer(func(a *engine.Answer) *float64 { return a.Cost.FLOPs })},
}

// oneIf returns 1 or 0, or nil for a question that does not count.
func oneIf(yes, counts bool) *float64 {
	if !counts {
		return nil
	} else if yes {
		return new(1.0)
	}
	return new(0.0)
}

func ofAnswer(of func(*engine.Answer) *float64) func(Result) *float64 {
	return func(r Result) *float64 {
		if r.Answer == nil {
			return nil
		}
		return of(r.Answer)
	}
}

// Cells words a run's mean, and its difference from the first run.
func (m Measure) Cells(r *Run) (mean, difference string) {
	word := func(format string, x, margin *float64) string {
		if x == nil {
			return ""
		} else if margin == nil {
			return fmt.Sprintf(format, m.Digits, *x/m.Unit)
		}
		return fmt.Sprintf(format+" ± %.*f", m.Digits, *x/m.Unit, m.Digits, *margin/m.Unit)
	}
	f, ok := r.Figures[m.Key]
	if !ok {
		return "-", ""
	}
	return word("%.*f", &f.Mean, f.Margin), word("%+.*f", f.Difference, f.DifferenceMargin)
}

// Comparison sets runs beside the first of them.
type Comparison struct {
	Runs []*Run `json:"runs"`
}

// Compare reads evaluations' folders, or folders of those, and merges their shards.
func Compare(paths []string) (*Comparison, error) {
	runs, err := readRuns(paths)
	if err != nil {
		return nil, err
	}
	first := map[string]Result{}
	for i, run := range runs {
		if len(run.results) == 0 {
			return nil, fmt.Errorf("%s holds no result yet", run.Name)
		}
		run.measure(first)
		if run.warn(); i > 0 && run.Paired < max(run.N, len(first)) {
			run.Warnings = append(run.Warnings, fmt.Sprintf("its differences from %s are on the %d questions that both have", runs[0].Name, run.Paired))
		}
		for _, r := range runs[0].results {
			first[r.key()] = r
		}
	}
	return &Comparison{runs}, nil
}

// Pool sums up the questions of several evaluations as one.
func Pool(paths []string) (*Summary, error) {
	runs, err := readRuns(paths)
	var results []Result
	for _, run := range runs {
		results = append(results, run.results...)
	}
	return summarise(results), err
}

// key tells questions apart across files, whose ids may be the same.
func (r Result) key() string { return r.ID + "\n" + r.Question }

func (run *Run) measure(first map[string]Result) {
	run.Summary, run.Figures = summarise(run.results), map[string]Figure{}
	for _, r := range run.results {
		if _, ok := first[r.key()]; ok {
			run.Paired++
		}
	}
	for _, m := range Measures {
		var own, differences sample
		for _, r := range run.results {
			x := m.of(r)
			own.add(x)
			if other, ok := first[r.key()]; ok && x != nil && m.of(other) != nil {
				differences = append(differences, *x-*m.of(other))
			}
		}
		if len(own) > 0 {
			run.Figures[m.Key] = Figure{*own.mean(), own.margin(), differences.mean(), differences.margin()}
		}
	}
}

func (run *Run) warn() {
	if of := run.Settings.Shard.Of; len(run.shards) < of {
		run.Warnings = append(run.Warnings, fmt.Sprintf("it has only %d of its %d shards", len(run.shards), of))
	}
	if run.Failed > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("%d of its questions failed, and count as wrong", run.Failed))
	}
	if slices.ContainsFunc(run.results, func(r Result) bool { return r.Crowded }) {
		run.Warnings = append(run.Warnings, "its questions were asked several at once, so its seconds mean little")
	}
}
