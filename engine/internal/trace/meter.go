package trace

import (
	"slices"
	"time"

	"github.com/gloss/gloss/internal/lm"
)

// Stage is what one stage cost, over all rounds.
type Stage struct {
	Name string
	Time time.Duration
	lm.Usage
}

// Meter adds up cost by stage. Time goes to the innermost stage that has been
// entered, so the stages never count a moment twice.
type Meter struct {
	Stages []*Stage // in the order of their first use
	// RerankerCalls counts the passages that the verbal reranker scored.
	RerankerCalls int

	current *Stage
	since   time.Time
}

// Enter makes a stage the current one until the returned function is called.
func (m *Meter) Enter(name string) (leave func()) {
	outer := m.current
	m.change(m.stage(name))
	return func() { m.change(outer) }
}

func (m *Meter) stage(name string) *Stage {
	i := slices.IndexFunc(m.Stages, func(s *Stage) bool { return s.Name == name })
	if i < 0 {
		i, m.Stages = len(m.Stages), append(m.Stages, &Stage{Name: name})
	}
	return m.Stages[i]
}

func (m *Meter) change(to *Stage) {
	now := time.Now()
	if m.current != nil {
		m.current.Time += now.Sub(m.since)
	}
	m.current, m.since = to, now
}

// Charge adds work to the current stage, if there is one.
func (m *Meter) Charge(u lm.Usage) {
	if m.current != nil {
		m.current.Add(u)
	}
}

// absorb adds meters that ran side by side, and shares the elapsed time among their stages.
func (m *Meter) absorb(meters []*Meter, elapsed time.Duration) {
	var stages []*Stage
	var total time.Duration
	for _, other := range meters {
		stages, m.RerankerCalls = append(stages, other.Stages...), m.RerankerCalls+other.RerankerCalls
	}
	for _, s := range stages {
		total += s.Time
	}
	for _, s := range stages {
		own := m.stage(s.Name)
		own.Add(s.Usage)
		own.Time += time.Duration(float64(elapsed) * float64(s.Time) / float64(max(total, 1)))
	}
}
