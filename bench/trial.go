package bench

import (
	"context"
	"time"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// Trial is a short run of the generator.
type Trial struct {
	Model   string `json:"model"`
	Backend string `json:"backend"`
	// Tokens a second.
	Prefill float64 `json:"prefill"`
	Decode  float64 `json:"decode"`
}

// Try loads the generator, and times it for a few seconds.
func Try(ctx context.Context, set *models.Set) (*Trial, error) {
	const tokens, steps = 96, 12
	model, err := set.Language(ctx, models.Generator)
	if err != nil {
		return nil, err
	}
	decode, err := decodeRate(ctx, model, 1, steps)
	if err != nil {
		return nil, err
	}
	usage, seconds, err := timed(ctx, model, lm.Request{Prompt: []lm.Part{{Role: lm.User, Text: filler(tokens)}}, Max: 1, Fresh: true})
	return &Trial{model.Name, model.Backend, float64(usage.Read) / seconds, decode}, err
}

// FastAnswer estimates an answer at the effort fast, by its mean tokens read and written.
func (t *Trial) FastAnswer() time.Duration {
	return time.Duration((400/t.Prefill + 25/t.Decode) * float64(time.Second))
}
