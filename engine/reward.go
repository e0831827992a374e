package engine

import (
	"context"
	"strings"

	"github.com/gloss/gloss/engine/internal/papers"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// RewardRequest is the last evidence note and the answer that a question got.
type RewardRequest struct {
	Question, Note, Answer string
	GoldenAnswers          []string
	// Trajectory, if set, is all that a model wrote in the tag loop, without the prompt. Its
	// last <summary> and <answer> take the place of Note and Answer.
	Trajectory string
}

// Reward is EviNote-RAG's.
type Reward struct {
	// EvidenceQuality is the judge's probability that the note entails a golden answer.
	EvidenceQuality float64 `json:"evidence_quality"`
	// Base is 0 without an answer or a note, 1 for an exact match, 0.1 for a wrong answer
	// whose note has well-formed marks, and otherwise 0.
	Base  float64 `json:"base"`
	Total float64 `json:"total"`
}

// Reward scores a note and an answer against the right answers.
func (e *Engine) Reward(ctx context.Context, req RewardRequest) (*Reward, error) {
	if err := checkQuery("question", req.Question); err != nil {
		return nil, err
	} else if len(req.GoldenAnswers) == 0 {
		return nil, invalid("a reward needs a golden answer")
	} else if !models.Encoders {
		return nil, errPlain
	}
	if req.Trajectory != "" {
		req.Note, req.Answer = papers.ParseTrajectory(req.Trajectory)
	}
	return with(ctx, e, nil, func(ctx context.Context, c *call) (*Reward, error) {
		r := &Reward{Base: papers.BaseReward(req.Answer, req.Note, req.GoldenAnswers)}
		if strings.TrimSpace(req.Note) == "" {
			return r, nil
		}
		var pairs []models.Pair
		for _, gold := range req.GoldenAnswers {
			pairs = append(pairs, models.Pair{A: req.Note, B: papers.RewardHypothesis(req.Question, gold)})
		}
		results, err := c.Judge(ctx, text.English(req.Question) && text.English(req.Note), pairs)
		for _, result := range results {
			r.EvidenceQuality = max(r.EvidenceQuality, result.Entail)
		}
		r.Total = r.Base + r.EvidenceQuality
		return r, err
	})
}
