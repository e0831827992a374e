package encoder

import (
	"context"

	"github.com/gloss/gloss/kernels/onnx"
)

// A CrossEncoder scores how well a passage answers a query.
type CrossEncoder struct{ *encoder }

// OpenCrossEncoder opens the model in dir.
func OpenCrossEncoder(dir string, o Options) (*CrossEncoder, error) {
	e, err := open(dir, o)
	if err != nil {
		return nil, err
	}
	if e.model.PerToken() || e.width != 1 {
		return nil, e.refuse("a cross-encoder", "one score for a pair of texts")
	}
	return &CrossEncoder{e}, nil
}

// Score returns a logit for each query A and passage B; higher is better. A pair
// that is too long loses the end of its passage, and of a query that takes more
// than half of the room.
func (c *CrossEncoder) Score(ctx context.Context, pairs []Pair) ([]float32, Usage, error) {
	scores, room := make([]float32, len(pairs)), c.pairRoom()
	usage, err := c.run(ctx, len(pairs), func(i int) onnx.Sequence {
		query := c.tokenizer.Encode(pairs[i].A, room)
		passage := c.tokenizer.Encode(pairs[i].B, room-min(len(query), room/2))
		return sequence(c.tokenizer.Pair, query[:min(len(query), room-len(passage))], passage)
	}, func(i int, logits []float32) {
		scores[i] = logits[0]
	})
	if err != nil {
		return nil, usage, err
	}
	return scores, usage, nil
}
