package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/models"
)

// What stands in for the small models in a program that was built without ONNX Runtime.

const plainNotice = "this build has no ONNX Runtime, so it searches by keyword and has no judge; `make install` in a clone of Gloss builds the rest, and faster kernels"

var errPlain = errors.New("this needs the small models, and " + plainNotice)

// sayPlain tells the user, once for each Engine.
func (c *call) sayPlain() {
	if !models.Encoders {
		c.plain.Do(func() { c.emit(Event{Notice: plainNotice}) })
	}
}

// scoreByWords gives the share of a query's words that a text has, spread as a cross-encoder's logits are.
func scoreByWords(ctx context.Context, pairs []models.Pair) (scores []float32, _ error) {
	for _, p := range pairs {
		scores = append(scores, float32(10*match.Overlap(p.A, p.B)))
	}
	return scores, ctx.Err()
}

func unjudged(pairs []models.Pair) []models.Entailment {
	return slices.Repeat([]models.Entailment{{Unjudged: "this build has no judge"}}, len(pairs))
}
