package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
)

// runOf returns the folder of a run whose answers are right when the generator was sure.
// One more fails the blind check.
func (u *user) runOf(n int) string {
	var lines strings.Builder
	for i := range n + 1 {
		sure := float64(i % 2)
		if i == n {
			sure = -1
		}
		json.NewEncoder(&lines).Encode(bench.Result{ID: fmt.Sprint(i), Right: []bool{sure > 0}, Answer: &engine.Answer{
			Calibration: &engine.Calibration{Generator: "mine", Judge: "judge", English: true},
			Sentences:   []engine.Sentence{{Basis: "entailed", Checks: map[string]float64{"numbers": 1, "entailment": 0.9, "self_check": 0.55 + 0.43*sure}}},
		}})
	}
	return u.folder(map[string]string{"results.jsonl": lines.String()})
}

func TestCalibrate(t *testing.T) {
	u := newUser(t)
	t.Setenv("GLOSS_MODELS", t.TempDir())
	_, errOut := u.run(exitUsage, "calibrate", u.runOf(20))
	u.wants(errOut, "too few")
	_, errOut = u.run(exitFailed, "calibrate", t.TempDir())
	u.wants(errOut, "gloss eval -o")

	var result engine.CalibrateResult
	u.json(&result, "calibrate", u.runOf(20), u.runOf(20))
	saved, _ := os.ReadFile(result.File)
	if c := result.Calibrations[0]; c.Answers != 40 || c.Weights["self_check"] < 0.5 || !strings.Contains(string(saved), `"mine"`) {
		t.Errorf("%+v, and saved %s", result, saved)
	}
	if out, _ := u.run(exitDone, "models", "list"); strings.Contains(out, "calibration") {
		t.Errorf("the file passes for a model:\n%s", out)
	}
}
