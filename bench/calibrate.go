package bench

import (
	"context"

	"github.com/gloss/gloss/engine"
)

// Calibrate fits support to the answers in some evaluations' folders.
func Calibrate(ctx context.Context, e *engine.Engine, dirs []string) (*engine.CalibrateResult, error) {
	var req engine.CalibrateRequest
	for _, dir := range dirs {
		results, err := readResults(dir)
		if err != nil {
			return nil, err
		}
		for _, r := range results {
			for i, right := range r.Right {
				one := *r.Answer
				if one.Sentences = one.Sentences[i:]; right {
					req.Right = append(req.Right, &one)
				} else if r.Facts == nil {
					req.Wrong = append(req.Wrong, &one)
				}
			}
		}
	}
	return e.Calibrate(ctx, req)
}
