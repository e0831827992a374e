package engine

import (
	"context"

	"github.com/gloss/gloss/models"
)

// SetupRequest asks what an Engine answers with.
type SetupRequest struct {
	// Load fetches and loads the generator and the reranker now, instead of at their first
	// use. Without it they are not listed.
	Load    bool
	OnEvent func(Event)
}

// Setup says what an Engine answers with, so that a result can be repeated.
type Setup struct {
	Models []Model `json:"models"`
	// Prompts is a hash of the user's prompt files, and Retriever the server's address.
	Prompts   string `json:"prompts,omitempty"`
	Retriever string `json:"retriever,omitempty"`
}

// Model is what fills a role.
type Model struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Hash tells models apart, and is no check for damage. A server's model has none.
	Hash string `json:"hash"`
}

// Setup names the models.
func (e *Engine) Setup(ctx context.Context, req SetupRequest) (*Setup, error) {
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*Setup, error) {
		roles := []models.Role{models.Generator, models.Reranker, models.Embedder, models.CrossEncoder, models.Judge}
		if !req.Load {
			roles = roles[2:]
		}
		s := &Setup{}
		for _, role := range roles {
			if role == models.Generator || role == models.Reranker {
				if _, err := c.Language(ctx, role); err != nil {
					return nil, err
				}
			}
			for _, english := range []bool{true, false} {
				if !english && c.set.Spec(role, true) == c.set.Spec(role, false) {
					break
				}
				hash, err := c.set.Hash(ctx, role, english)
				if err != nil {
					return nil, err
				}
				s.Models = append(s.Models, Model{string(role), c.set.Name(role, english), hash})
			}
		}
		if e.prompts != nil {
			s.Prompts = e.prompts.Hash
		}
		if e.retriever != nil {
			s.Retriever = e.retriever.Name
		}
		return s, nil
	})
}
