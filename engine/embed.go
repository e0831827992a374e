package engine

import (
	"context"

	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// EmbedRequest holds texts, none empty and none longer than the embedder reads.
type EmbedRequest struct {
	Texts []string
	// Query marks them as queries, for an embedder that treats those apart.
	Query bool
	// Embedder is "english" or "multilingual". By default it is the index's.
	Embedder string
	OnEvent  func(Event)
}

// EmbedResult has a unit vector for each text.
type EmbedResult struct {
	Vectors [][]float32 `json:"vectors"`
	// Model is the embedder's name. Only its own vectors compare with each other.
	Model  string `json:"model"`
	Tokens int    `json:"tokens"`
}

// Embed turns texts into vectors.
func (e *Engine) Embed(ctx context.Context, req EmbedRequest) (*EmbedResult, error) {
	if req.Embedder != "" && req.Embedder != "english" && req.Embedder != "multilingual" {
		return nil, invalid("unknown embedder %q: use english or multilingual", req.Embedder)
	} else if len(req.Texts) == 0 {
		return nil, invalid("there is no text to embed")
	} else if !models.Encoders {
		return nil, errPlain
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*EmbedResult, error) {
		english := req.Embedder == "english" || req.Embedder == "" && !e.index.Multilingual(ctx)
		model, err := c.set.Embedder(ctx, english)
		if err != nil {
			return nil, err
		}
		name, foreign := c.set.Name(models.Embedder, english), false
		for i, s := range req.Texts {
			if tokens, limit := model.Count(s); s == "" || tokens > limit {
				return nil, invalid("text %d has %d tokens, and %s reads 1 to %d: split a long one", i+1, min(tokens, len(s)), name, limit)
			}
			foreign = foreign || !text.English(s)
		}
		if foreign && name != c.set.Name(models.Embedder, false) {
			c.emit(Event{Notice: name + " reads only English, so its vectors of other text mean little; use the multilingual embedder"})
		}
		vectors, usage, err := model.Embed(ctx, req.Texts, req.Query)
		return &EmbedResult{vectors, name, usage.Tokens}, err
	})
}
