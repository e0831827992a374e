package env

import (
	"context"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// A Call has a model carry on from a cue of a prompt file. The other fields are an lm.Request's.
type Call struct {
	Prompt, Cue   string
	Data          prompt.Data
	Choices, Stop []string
	Max           int
	Tagged        bool
	// Sampled lets the reply differ between the branches of a question.
	Sampled bool
	// Draw, unless it is 0, asks for the nth reply that is drawn at random, in place of the likeliest.
	Draw int
}

// Line returns the call, to write up to some tokens of one line.
func (c Call) Line(tokens int) Call {
	c.Max, c.Stop = tokens, []string{"\n"}
	return c
}

// Among returns the call, to score choices.
func (c Call) Among(choices ...string) Call {
	c.Choices = choices
	return c
}

// Request renders a call.
func (e Env) Request(c Call) (lm.Request, error) {
	r, err := e.Prompts.Request(c.Prompt, c.Cue, c.Data)
	r.Choices, r.Stop, r.Max, r.Tagged, r.Fresh, r.Realm = c.Choices, c.Stop, c.Max, c.Tagged, e.Fresh, e.Realm
	if c.Draw > 0 {
		r.Temperature, r.Seed = 0.6, e.Seed+uint32(c.Draw)
	} else if c.Sampled {
		r.Temperature, r.Seed = e.Temperature, e.Seed
	}
	return r, err
}

// Generate runs calls as one batch on a role's model, and charges the current stage.
func (e Env) Generate(ctx context.Context, role models.Role, calls ...Call) ([]lm.Reply, error) {
	if len(calls) == 0 {
		return nil, nil
	}
	model, err := e.Models.Language(ctx, role)
	if err != nil {
		return nil, err
	}
	requests := make([]lm.Request, len(calls))
	for i, c := range calls {
		if requests[i], err = e.Request(c); err != nil {
			return nil, err
		}
	}
	replies, err := model.Run(ctx, requests...)
	if err != nil {
		return nil, err
	}
	for _, reply := range replies {
		e.Trace.Charge(reply.Usage)
	}
	return replies, nil
}

// Reply runs one call on the generator, and trims its text.
func (e Env) Reply(ctx context.Context, c Call) (lm.Reply, error) {
	replies, err := e.Generate(ctx, models.Generator, c)
	if err != nil {
		return lm.Reply{}, err
	}
	replies[0].Text = strings.TrimSpace(replies[0].Text)
	return replies[0], nil
}

// Room returns the tokens that the generator has left after a call's prompt.
func (e Env) Room(ctx context.Context, c Call) (int, error) {
	model, err := e.Models.Language(ctx, models.Generator)
	if err != nil {
		return 0, err
	}
	request, err := e.Request(c)
	if err != nil {
		return 0, err
	}
	return model.Room(request.Prompt)
}
