package llama

import (
	"context"
	"slices"
	"testing"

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

// LogitsStepwise returns the logits after a prompt that is computed on its own,
// a token at a time.
func (m *Model) LogitsStepwise(t *testing.T, prompt []int32) (logits []float32) {
	n := 0
	_, err := m.sched.Run(t.Context(), sched.Job{Prompt: prompt[:1], Max: len(prompt) - 1, Fresh: true, Next: func(l []float32) (int32, bool) {
		if n++; n < len(prompt) {
			return prompt[n], true
		}
		logits = slices.Clone(l)
		return 0, false
	}})
	if err != nil {
		t.Fatal(err)
	}
	return logits
}

// Added reports whether a token is a control token or an added tag.
func (m *Model) Added(token int32) bool { return m.weights.Added(token) }
