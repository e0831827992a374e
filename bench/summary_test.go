package bench

import (
	"testing"

	"github.com/gloss/gloss/engine"
)

func TestSummary(t *testing.T) {
	answer := func(v engine.Verdict) *engine.Answer {
		return &engine.Answer{Verdict: v, Cost: engine.Cost{FLOPs: new(8.0), Stages: []engine.StageCost{{Name: "answer", Read: 10, FLOPs: new(8.0)}}}}
	}
	s := summarise([]Result{
		{F1: new(1.0), Seconds: 4, Answer: answer(engine.Supported)},
		{F1: new(0.5), Answer: answer(engine.NotFound)},
		{Answer: answer(engine.Supported)}, // unanswerable, so wrongly supported
		{F1: new(0.0), Error: "too long"},
	})
	if *s.F1 != 0.5 || *s.Supported != 0.5 || *s.SupportedRight != 0.5 || *s.Answered != 1.0/3 || s.RecallAt5 != nil || s.Failed != 1 || s.Seconds != 1 || *s.FLOPs != 8 || s.Stages[0].Read != 7.5 {
		t.Errorf("%+v", s)
	}
}

func TestSpread(t *testing.T) {
	var s *Spread
	if s = s.with(9).with(1).with(3); s.Median != 3 || s.Min != 1 || s.Max != 9 || s.with(5).Median != 4 {
		t.Errorf("%+v", s)
	}
}
