package engine

import (
	"time"

	"github.com/gloss/gloss/engine/internal/trace"
)

// Cost is what an answer took. FLOPs are estimated from the models' shapes, for
// the tokens that were really computed, and are nil if a model's are unknown.
type Cost struct {
	Seconds float64  `json:"seconds"`
	FLOPs   *float64 `json:"flops"`
	// RerankerCalls counts the passages that the verbal reranker scored.
	RerankerCalls int         `json:"reranker_calls"`
	Stages        []StageCost `json:"stages"`
}

// StageCost is one stage's share, over all rounds and every model that ran in it.
type StageCost struct {
	Name    string   `json:"name"`
	Seconds float64  `json:"seconds"`
	FLOPs   *float64 `json:"flops"`
	// Read counts the prompt tokens that were computed, and Reused those that
	// came from the KV cache.
	Read    int `json:"read"`
	Reused  int `json:"reused"`
	Written int `json:"written"`
}

func costOf(m *trace.Meter, elapsed time.Duration) Cost {
	cost, flops := Cost{Seconds: elapsed.Seconds(), RerankerCalls: m.RerankerCalls}, 0.0
	for _, s := range m.Stages {
		cost.Stages = append(cost.Stages, StageCost{s.Name, s.Time.Seconds(), known(s.FLOPs), s.Read, s.Reused, s.Written})
		flops += s.FLOPs
	}
	cost.FLOPs = known(flops)
	return cost
}
