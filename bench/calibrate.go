package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gloss/gloss/engine"
)

// Calibrate fits support to the answers in some evaluations' folders.
func Calibrate(ctx context.Context, e *engine.Engine, dirs []string) (*engine.CalibrateResult, error) {
	var req engine.CalibrateRequest
	for _, dir := range dirs {
		path := filepath.Join(dir, "results.jsonl")
		lines, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("name folders that `gloss eval -o` wrote: %w", err)
		}
		results, _, err := parseResults(path, lines)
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
