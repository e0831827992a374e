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
			if r.right() {
				req.Right = append(req.Right, r.Answer)
			} else if r.Facts == nil {
				req.Wrong = append(req.Wrong, r.Answer)
			}
		}
	}
	return e.Calibrate(ctx, req)
}
