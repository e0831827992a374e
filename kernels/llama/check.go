package llama

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

// Logits runs prompts as one batch. It returns the logits after each, and the
// number of tokens that were computed for all. Fresh prompts share nothing.
func (m *Model) Logits(ctx context.Context, fresh bool, prompts ...[]int32) (logits [][]float32, computed int, err error) {
	logits = make([][]float32, len(prompts))
	var jobs []sched.Job
	for i, prompt := range prompts {
		jobs = append(jobs, feed(prompt, len(prompt), fresh, &logits[i]))
	}
	work, err := m.sched.Run(ctx, jobs...)
	if err != nil {
		return nil, 0, err
	}
	for _, w := range work {
		computed += w.Tokens
	}
	return logits, computed, nil
}

// feed returns a job that reads the first n tokens at once and the rest one at a
// time, and keeps the last logits.
func feed(tokens []int32, n int, fresh bool, last *[]float32) sched.Job {
	return sched.Job{Prompt: tokens[:n], Max: len(tokens) - n, Fresh: fresh, Next: func(logits []float32) (int32, bool) {
		if n == len(tokens) {
			*last = slices.Clone(logits)
			return 0, false
		}
		n++
		return tokens[n-1], true
	}}
}

// Distance is the largest root mean square difference between two sets of logits.
func Distance(a, b [][]float32) (largest float64) {
	for k := range a {
		sum := 0.0
		for i := range a[k] {
			sum += math.Pow(float64(a[k][i]-b[k][i]), 2)
		}
		largest = max(largest, math.Sqrt(sum/float64(len(a[k]))))
	}
	return largest
}

// ForkCheck compares forked sequences with fresh ones.
type ForkCheck struct {
	// Distances from the fresh logits: of the forks; of fresh sequences computed
	// a token at a time, which is rounding alone; and, at the least, of sequences
	// with a wrong prefix, which shows that the check can tell.
	Fork, Rounding, Control float64
	// Computed counts the forks' tokens, and Distinct what they should come to.
	Computed, Distinct int
	Fresh              [][]float32
}

// CheckForks forks prefix with each of two or more tails, whose first tokens
// differ. The last fork comes after the others have finished. The cache must not
// hold the prefix yet.
func (m *Model) CheckForks(ctx context.Context, prefix, wrong []int32, tails ...[]int32) (c ForkCheck, err error) {
	var prompts, controls [][]int32
	var steps []sched.Job
	stepwise := make([][]float32, len(tails))
	c.Distinct, c.Control = len(prefix), math.Inf(1)
	for i, tail := range tails {
		prompts, controls = append(prompts, slices.Concat(prefix, tail)), append(controls, slices.Concat(wrong, tail))
		steps = append(steps, feed(prompts[i], 1, true, &stepwise[i]))
		c.Distinct += len(tail)
	}
	var forks [][]float32
	for _, batch := range [][][]int32{prompts[:len(prompts)-1], prompts[len(prompts)-1:]} {
		logits, computed, err := m.Logits(ctx, false, batch...)
		if err != nil {
			return c, err
		}
		forks, c.Computed = append(forks, logits...), c.Computed+computed
	}
	if c.Fresh, _, err = m.Logits(ctx, true, prompts...); err != nil {
		return c, err
	}
	if _, err := m.sched.Run(ctx, steps...); err != nil {
		return c, err
	}
	control, _, err := m.Logits(ctx, true, controls...)
	for i := range control {
		c.Control = min(c.Control, Distance(control[i:i+1], c.Fresh[i:i+1]))
	}
	c.Fork, c.Rounding = Distance(forks, c.Fresh), Distance(stepwise, c.Fresh)
	return c, err
}

// Passed reports whether the forks are right, and were computed once.
func (c ForkCheck) Passed() bool {
	return c.Fork <= 2*c.Rounding+1e-3 && c.Control > 4*c.Fork && c.Control > 4*c.Rounding && c.Computed == c.Distinct
}

func (c ForkCheck) String() string {
	return fmt.Sprintf("forks differ from fresh sequences by %.4f (rounding %.4f, a wrong prefix %.4f); %d tokens computed for %d distinct",
		c.Fork, c.Rounding, c.Control, c.Computed, c.Distinct)
}
