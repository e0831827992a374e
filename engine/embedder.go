package engine

import (
	"context"

	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/models"
)

// embedder is one that the index may use. It charges the call whose context it is given.
type embedder struct {
	set         *models.Set
	english     bool
	fingerprint string
}

func newEmbedder(set *models.Set, english bool) (embedder, error) {
	fingerprint, err := set.Fingerprint(models.Embedder, english)
	return embedder{set, english, fingerprint}, err
}

func (e embedder) Fingerprint() string { return e.fingerprint }

func (e embedder) Count(ctx context.Context, text string) (tokens, limit int, err error) {
	model, err := e.set.Embedder(ctx, e.english)
	if err != nil {
		return 0, 0, err
	}
	tokens, limit = model.Count(text)
	return tokens, limit, nil
}

func (e embedder) Embed(ctx context.Context, texts []string, query bool) ([][]float32, error) {
	c := ctx.Value(callKey{}).(*call)
	loaded := c.meterOf(ctx).Enter(trace.Load)
	model, err := e.set.Embedder(ctx, e.english)
	if loaded(); err != nil {
		return nil, err
	}
	vectors, usage, err := model.Embed(ctx, texts, query)
	c.charge(ctx, usage)
	return vectors, err
}
