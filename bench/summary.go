package bench

import (
	"slices"

	"github.com/gloss/gloss/engine"
)

// Summary is the means of an evaluation. A mean of nothing is nil.
type Summary struct {
	N int `json:"n"`
	// EM and F1 score the guess, on the questions that have an answer.
	EM *float64 `json:"em"`
	F1 *float64 `json:"f1"`
	// F1Margin is half the width of F1's 95% interval.
	F1Margin *float64 `json:"f1_margin"`
	// Supported is the share of all questions with that verdict, and
	// SupportedRight the share of those that are right.
	Supported      *float64 `json:"supported"`
	SupportedRight *float64 `json:"supported_right"`
	// Answered is the share of the questions with an answer that were supported and right.
	Answered *float64 `json:"answered"`
	// The 95% intervals of those two shares.
	SupportedRightInterval *[2]float64 `json:"supported_right_interval"`
	AnsweredInterval       *[2]float64 `json:"answered_interval"`
	// AnswerableSupported is Supported among the questions that have an answer.
	AnswerableSupported *float64 `json:"answerable_supported"`
	// FactsCovered is the mean share of a question's facts that its answer gives, and
	// FalseRefusals the share of the questions with answers or facts that got not_found.
	FactsCovered  *float64 `json:"facts_covered"`
	FalseRefusals *float64 `json:"false_refusals"`
	RecallAt5     *float64 `json:"recall_at_5"`
	NDCGAt10      *float64 `json:"ndcg_at_10"`
	// EvidenceQuality and Reward are EviNote-RAG's.
	EvidenceQuality *float64 `json:"evidence_quality"`
	Reward          *float64 `json:"reward"`
	// Failed counts the questions that gave an error or timed out.
	Failed int `json:"failed"`

	Seconds       float64     `json:"seconds_per_answer"`
	FLOPs         *float64    `json:"flops_per_answer"`
	RerankerCalls float64     `json:"reranker_calls_per_answer"`
	Stages        []StageMean `json:"stages"`
}

// StageMean is what a stage costs for each answer.
type StageMean struct {
	Name    string   `json:"name"`
	Seconds float64  `json:"seconds"`
	FLOPs   *float64 `json:"flops"`
	Read    float64  `json:"read"`
	Reused  float64  `json:"reused"`
	Written float64  `json:"written"`
}

func summarise(results []Result) *Summary {
	s, n := &Summary{N: len(results), Stages: []StageMean{}}, float64(len(results))
	var em, f1, supported, answerable, answered, right, facts, refused, recall, ndcg, flops, quality, reward sample
	for _, r := range results {
		em.add(r.EM)
		f1.add(r.F1)
		recall.add(r.RecallAt5)
		ndcg.add(r.NDCGAt10)
		s.Seconds += r.Seconds / n
		if facts.add(r.Facts); r.F1 != nil || r.Facts != nil {
			refused.count(r.Answer == nil || r.Answer.Verdict == engine.NotFound)
			answerable.count(r.Answer != nil && r.Answer.Verdict == engine.Supported)
		}
		if r.F1 != nil {
			answered.count(r.answered())
		}
		if r.Error != "" {
			s.Failed++
			supported.count(false)
		}
		if r.Answer == nil {
			continue
		}
		if supported.count(r.Answer.Verdict == engine.Supported); r.Answer.Verdict == engine.Supported && r.Facts == nil {
			right.count(r.right())
		}
		if r.Reward != nil {
			quality.add(&r.Reward.EvidenceQuality)
			reward.add(&r.Reward.Total)
		}
		flops.add(r.Answer.Cost.FLOPs)
		s.RerankerCalls += float64(r.Answer.Cost.RerankerCalls) / n
		for _, stage := range r.Answer.Cost.Stages {
			s.addStage(stage, n)
		}
	}
	s.EM, s.F1, s.F1Margin, s.FLOPs = em.mean(), f1.mean(), f1.margin(), flops.mean()
	s.Supported, s.SupportedRight, s.RecallAt5, s.NDCGAt10 = supported.mean(), right.mean(), recall.mean(), ndcg.mean()
	s.AnswerableSupported, s.FactsCovered, s.FalseRefusals = answerable.mean(), facts.mean(), refused.mean()
	s.Answered, s.AnsweredInterval, s.SupportedRightInterval = answered.mean(), answered.interval(), right.interval()
	s.EvidenceQuality, s.Reward = quality.mean(), reward.mean()
	return s
}

func (s *Summary) addStage(c engine.StageCost, n float64) {
	i := slices.IndexFunc(s.Stages, func(m StageMean) bool { return m.Name == c.Name })
	if i < 0 {
		i, s.Stages = len(s.Stages), append(s.Stages, StageMean{Name: c.Name, FLOPs: new(0.0)})
	}
	m := &s.Stages[i]
	m.Seconds += c.Seconds / n
	m.Read += float64(c.Read) / n
	m.Reused += float64(c.Reused) / n
	m.Written += float64(c.Written) / n
	if c.FLOPs == nil || m.FLOPs == nil {
		m.FLOPs = nil
	} else {
		*m.FLOPs += *c.FLOPs / n
	}
}
