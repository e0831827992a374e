package llama

import (
	"cmp"
	"strconv"

	"github.com/gloss/gloss/kernels/llama/internal/capi"
)

// Shape holds the sizes that decide what a model costs.
type Shape struct {
	Layers, Width, Heads, KVHeads, HeadSize, Vocab int
	FeedForward                                    int // with experts, of those that one token uses
}

func shapeOf(m *capi.Model) Shape {
	s := Shape{
		Layers: setting(m, "block_count"), Width: setting(m, "embedding_length"),
		Heads: setting(m, "attention.head_count"), Vocab: m.VocabSize(),
	}
	s.KVHeads = cmp.Or(setting(m, "attention.head_count_kv"), s.Heads)
	s.HeadSize = cmp.Or(setting(m, "attention.key_length"), s.Width/max(s.Heads, 1))
	s.FeedForward = cmp.Or(setting(m, "expert_feed_forward_length"), setting(m, "feed_forward_length")) * max(setting(m, "expert_used_count"), 1)
	return s
}

// setting returns a number from the model's header, or 0.
func setting(m *capi.Model, key string) int {
	n, _ := strconv.Atoi(m.Meta(m.Meta("general.architecture") + "." + key))
	return n
}

// FLOPs counts two operations for each multiply-add in the layers' matrices for
// tokens tokens, in attention to attended cells in all, and in the output layer
// for outputs of those tokens.
func (s Shape) FLOPs(tokens, attended, outputs int) float64 {
	projections := 2 * s.Width * s.HeadSize * (s.Heads + s.KVHeads) // query and output; key and value
	gated := 3 * s.Width * s.FeedForward
	attention := 2 * s.Heads * s.HeadSize // scores, then the weighted sum
	layer := float64(tokens)*float64(projections+gated) + float64(attended)*float64(attention)
	return 2 * (float64(s.Layers)*layer + float64(outputs)*float64(s.Width*s.Vocab))
}

// cellBytes is the size of one token's keys and values, as 16-bit floats.
func (s Shape) cellBytes() int { return 4 * s.Layers * s.KVHeads * s.HeadSize }
