package bench

import (
	"context"
	"errors"
	"fmt"

	"github.com/gloss/gloss/bench/internal/dataset"
	"github.com/gloss/gloss/engine"
)

// Contender is one way to answer the questions.
type Contender struct {
	Name             string
	Engine           *engine.Engine
	Strategy, Effort string
	NoReuse          bool
	// Limit, if not 0, is how many of the questions it answers.
	Limit int
}

// AnswersRequest is a race between contenders on the same questions.
type AnswersRequest struct {
	Questions  string // the file
	N          int    // 0 means all
	Contenders []Contender
	OnEvent    func(engine.Event)
	OnResult   func(contender string, r Result, done, total int)
}

// Standing is what one contender's answers cost and scored.
type Standing struct {
	Name string `json:"name"`
	*Summary
	// Ratio is its time over the first contender's, on the questions that it answered.
	Ratio float64 `json:"ratio"`
}

// warmUp loads the models and their instructions. It is in no set of questions,
// so it leaves nothing in a cache that a timed question could use.
const warmUp = "What is the first thing that these documents describe?"

// MeasureAnswers has every contender answer a question before any goes on to the
// next, so that a slow spell of the machine falls on all of them alike.
func MeasureAnswers(ctx context.Context, req AnswersRequest) ([]Standing, error) {
	questions, err := chooseQuestions(req.Questions, 0, req.N)
	if err != nil {
		return nil, err
	}
	ask := func(c Contender, q dataset.Question) (Result, error) {
		r, err := answer(ctx, c.Engine, engine.AskRequest{Strategy: c.Strategy, Effort: c.Effort, NoReuse: c.NoReuse, OnEvent: req.OnEvent}, q, dataset.RuleFor(req.Questions))
		if err != nil && !errors.Is(err, engine.ErrInvalid) {
			return r, fmt.Errorf("%s, question %s: %w", c.Name, q.ID, err)
		}
		return r, nil
	}
	for _, c := range req.Contenders {
		if !c.NoReuse {
			if _, err := ask(c, dataset.Question{ID: "to warm up", Text: warmUp}); err != nil {
				return nil, err
			}
		}
	}
	results := make([][]Result, len(req.Contenders))
	for n, q := range questions {
		for i, c := range req.Contenders {
			if c.Limit > 0 && n >= c.Limit {
				continue
			}
			r, err := ask(c, q)
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], r)
			req.OnResult(c.Name, r, n+1, len(questions))
		}
	}
	standings := make([]Standing, len(req.Contenders))
	for i, c := range req.Contenders {
		own := summarise(results[i])
		standings[i] = Standing{c.Name, own, own.Seconds / summarise(results[0][:own.N]).Seconds}
	}
	return standings, nil
}
