package engine

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/models"
)

// Calibration weighs the checks of a generator and a judge, on English or on other languages.
type Calibration struct {
	Generator string `json:"generator"`
	Judge     string `json:"judge"`
	English   bool   `json:"english"`
	// Basis is that of the sentences that it weighs.
	Basis string `json:"basis"`
	// Answers counts those that it was fitted on.
	Answers int `json:"answers"`
	// Weights has a "bias", and a factor for the log-odds of each check. Without
	// them, support is not calibrated.
	Weights map[string]float64 `json:"weights"`
}

func calibrationOf(f calibration.Fit) Calibration {
	return Calibration{f.Generator, f.Judge, f.English, f.Basis, f.Answers, f.Weights}
}

func (c *call) Calibration(english bool, basis string) (calibration.Fit, error) {
	return calibration.Find(c.fits, calibration.Models{Generator: c.set.Name(models.Generator, english), Judge: c.judgeName(english), English: english, Basis: basis})
}

// CalibrateRequest holds answers that Ask gave, sorted by whether their first sentence was right.
type CalibrateRequest struct{ Right, Wrong []*Answer }

// CalibrateResult has a Calibration for each set of models, language and basis among the
// answers. Those that got Weights are now in the File, and later answers use them.
type CalibrateResult struct {
	Calibrations []Calibration `json:"calibrations"`
	File         string        `json:"file"`
}

// Calibrate fits Support to labelled answers. It runs no model.
func (e *Engine) Calibrate(ctx context.Context, req CalibrateRequest) (*CalibrateResult, error) {
	return with(ctx, e, nil, func(context.Context, *call) (*CalibrateResult, error) {
		var order []calibration.Models
		examples := map[calibration.Models][]calibration.Example{}
		for i, a := range slices.Concat(req.Right, req.Wrong) {
			if a == nil || a.Calibration == nil || len(a.Sentences) == 0 || a.Sentences[0].Basis == "" || a.Sentences[0].Basis == string(verify.Computed) {
				continue
			}
			m := calibration.Models{Generator: a.Calibration.Generator, Judge: a.Calibration.Judge, English: a.Calibration.English, Basis: a.Sentences[0].Basis}
			if !verify.Basis(m.Basis).Confirmed(a.Sentences[0].Checks) {
				continue // support decides only among the others
			}
			if examples[m] == nil {
				order = append(order, m)
			}
			examples[m] = append(examples[m], calibration.Example{Checks: a.Sentences[0].Checks, Right: i < len(req.Right)})
		}
		result, saved := &CalibrateResult{File: e.fits}, false
		for _, m := range order {
			fit := calibration.New(m, examples[m])
			if result.Calibrations = append(result.Calibrations, calibrationOf(fit)); fit.Weights != nil {
				if err := calibration.Save(e.fits, fit); err != nil {
					return nil, err
				}
				saved = true
			}
		}
		if !saved {
			return nil, invalid("there are too few checked answers: one set of models needs %d, with %d right and %d wrong; run `gloss eval -o DIR` on more questions",
				calibration.MinExamples, calibration.MinOfEach, calibration.MinOfEach)
		}
		return result, nil
	})
}
