package server

import (
	"net/http"
	"time"

	"github.com/gloss/gloss/engine"
)

type askRequest struct {
	Question string        `json:"question" jsonschema:"required"`
	History  []engine.Turn `json:"history"`
	Scope    scope         `json:"scope"`
	Effort   string        `json:"effort"`
	Strategy string        `json:"strategy"`
	Expand   string        `json:"expand"`
	Scaling  string        `json:"scaling"`
	Seed     uint32        `json:"seed"`
	// BudgetSeconds counts from the end of any wait in the queue.
	BudgetSeconds float64 `json:"budget_seconds"`
	// Annotate has each kept passage annotated, after the answer.
	Annotate bool `json:"annotate"`
	// NoCache works the answer out again.
	NoCache bool `json:"no_cache"`
}

type askResult struct {
	*engine.Answer
	// Cached says that this is an earlier answer, with the cost that it had then.
	Cached bool `json:"cached"`
}

func (c *call) ask(in askRequest) (*askResult, error) {
	c.asked(in.Question)
	req := engine.AskRequest{
		Question: in.Question, History: in.History, Scope: c.scope(in.Scope), Effort: in.Effort, Strategy: in.Strategy,
		Expand: in.Expand, Scaling: in.Scaling, Seed: in.Seed, Annotate: in.Annotate, Budget: time.Duration(in.BudgetSeconds * float64(time.Second)),
	}
	if err := req.Validate(); err != nil {
		return nil, err
	} else if in.Strategy == "closed-book" || in.Strategy == "oracle" {
		return nil, refuse(http.StatusBadRequest, "the strategy %s is only for `gloss eval`", in.Strategy)
	}
	generation, err := c.engine.Generation(c.ctx)
	if err != nil {
		return nil, err
	}
	key, result := keyOf(req), &askResult{}
	if !in.NoCache {
		result.Answer = c.answers.get(generation, key)
	}
	if result.Cached = result.Answer != nil; result.Cached {
		c.metrics.cached.Inc()
	} else {
		if err := c.queue(slow); err != nil {
			return nil, err
		}
		req.OnEvent = c.event
		if result.Answer, err = c.engine.Ask(c.ctx, req); err != nil {
			return nil, err
		}
		c.metrics.charge(result.Cost)
		c.answers.put(generation, key, result.Answer)
	}
	if c.metrics.answers.WithLabelValues(string(result.Verdict)).Inc(); result.Rewrite != "" {
		c.asked(result.Rewrite)
	}
	for _, citation := range result.Citations {
		c.cited(citation.Source)
	}
	return result, nil
}
