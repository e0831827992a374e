package llama

import (
	"math"
	"slices"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

// choose returns the jobs that score r's choices, and the function that gives
// the reply once they have run. Choices that differ only in their last token,
// as digits do, are read from the logits of one job.
func (m *Model) choose(r Request) ([]sched.Job, func() lm.Reply) {
	scores := make([]float64, len(r.Choices))
	tokens := make([][]int32, len(r.Choices))
	var stems [][]int32
	for i, choice := range r.Choices {
		tokens[i] = m.Tokenize(choice)
		stem := tokens[i][:len(tokens[i])-1]
		if !slices.ContainsFunc(stems, func(s []int32) bool { return slices.Equal(s, stem) }) {
			stems = append(stems, stem)
		}
	}
	var jobs []sched.Job
	for _, stem := range stems {
		at := 0
		jobs = append(jobs, sched.Job{Max: len(stem), Next: func(logits []float32) (int32, bool) {
			total := logSumExp(logits)
			for i, own := range tokens {
				if slices.Equal(own[:len(own)-1], stem) {
					scores[i] += float64(logits[own[at]]) - total
				}
			}
			if at++; at > len(stem) {
				return 0, false
			}
			return stem[at-1], true
		}})
	}
	return jobs, func() lm.Reply { return lm.Reply{Probs: lm.Normalise(scores)} }
}

func logSumExp(logits []float32) float64 {
	top, sum := logits[argmax(logits)], 0.0
	for _, x := range logits {
		if x > top-20 { // the rest adds less than rounding takes
			sum += math.Exp(float64(x - top))
		}
	}
	return float64(top) + math.Log(sum)
}
