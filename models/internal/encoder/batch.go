package encoder

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gloss/gloss/kernels/onnx"
)

// A batch cannot be interrupted, and on a CPU a larger one is no faster, so its
// padded tokens are capped: at maxBatchTokens, and lower for a large model.
const (
	maxBatchTokens = 512
	maxBatchFLOPs  = 25e9
)

// run encodes inputs 0 to n-1, and hands each one's output to use, in any order.
// An input that encode returns empty is left out.
func (e *encoder) run(ctx context.Context, n int, encode func(i int) onnx.Sequence, use func(i int, output []float32)) (Usage, error) {
	var usage Usage
	seqs, lengths := make([]onnx.Sequence, n), make([]int, n)
	for i := range seqs {
		if err := ctx.Err(); err != nil {
			return usage, err
		}
		seqs[i] = encode(i)
		lengths[i] = len(seqs[i].IDs)
	}
	for _, members := range batches(lengths, int(min(maxBatchTokens, maxBatchFLOPs/e.config.flops(1)))) {
		batch := make([]onnx.Sequence, len(members))
		for j, i := range members {
			batch[j] = seqs[i]
		}
		outputs, err := e.model.Run(ctx, batch)
		if err != nil {
			return usage, err
		}
		for j, i := range members {
			usage.Tokens += lengths[i]
			usage.FLOPs += e.config.flops(lengths[i])
			if !e.sound(outputs[j], lengths[i]) {
				return usage, fmt.Errorf("the model in %s gave output of the wrong size, or not finite: fetch it again", e.dir)
			}
			use(i, outputs[j])
		}
	}
	return usage, nil
}

func (e *encoder) sound(output []float32, tokens int) bool {
	want := e.width
	if e.model.PerToken() {
		want *= tokens
	}
	return len(output) == want && !slices.ContainsFunc(output, func(v float32) bool {
		return math.IsNaN(float64(v)) || math.IsInf(float64(v), 0)
	})
}

// batches groups the indexes of the non-zero lengths, shortest first. A group
// has at most limit tokens once padded, unless it is one sequence, and at most
// an eighth of them are padding.
func batches(lengths []int, limit int) [][]int {
	var order []int
	for i, n := range lengths {
		if n > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return lengths[a] - lengths[b] })
	var groups [][]int
	for len(order) > 0 {
		size, tokens := 1, lengths[order[0]]
		for ; size < len(order); size++ {
			longest := lengths[order[size]]
			tokens += longest
			if padded := (size + 1) * longest; padded > limit || padded-tokens > padded/8 {
				break
			}
		}
		groups, order = append(groups, order[:size]), order[size:]
	}
	return groups
}
