package lm

import (
	"math"
	"slices"
)

// Normalise turns the log-probabilities of choices into probabilities that sum
// to 1. At least one must be finite.
func Normalise(logProbs []float64) []float64 {
	top, sum := slices.Max(logProbs), 0.0
	probs := make([]float64, len(logProbs))
	for i, x := range logProbs {
		probs[i] = math.Exp(x - top)
		sum += probs[i]
	}
	for i := range probs {
		probs[i] /= sum
	}
	return probs
}
