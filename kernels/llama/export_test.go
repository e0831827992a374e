package llama

import (
	"context"
	"slices"

	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

// Logits runs the prompts as one batch, and returns the logits after each and
// the number of tokens that were computed for all.
func (m *Model) Logits(ctx context.Context, fresh bool, prompts ...[]int32) (logits [][]float32, computed int, err error) {
	logits = make([][]float32, len(prompts))
	var jobs []sched.Job
	for i, prompt := range prompts {
		jobs = append(jobs, sched.Job{Prompt: prompt, Fresh: fresh, Next: func(l []float32) (int32, bool) {
			logits[i] = slices.Clone(l)
			return 0, false
		}})
	}
	work, err := m.sched.Run(ctx, jobs...)
	for _, w := range work {
		computed += w.Tokens
	}
	return logits, computed, err
}

// Added reports whether a token is a control token or an added tag.
func (m *Model) Added(token int32) bool { return m.weights.Added(token) }
