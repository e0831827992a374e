package calibration

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var truth = Fit{Weights: map[string]float64{bias: -1, Entailment: 0.3, SelfCheck: 0.8}}

func examples(n int) (all []Example) {
	r := rand.New(rand.NewPCG(1, 2))
	for range n {
		c := Checks{Numbers: 1, Entailment: r.Float64(), SelfCheck: r.Float64(), Answer: r.Float64()}
		all = append(all, Example{c, r.Float64() < truth.Support(c)})
	}
	return all
}

func TestAFitFindsTheWeightsThatMadeItsExamples(t *testing.T) {
	fit := New(Models{}, examples(1500))
	for _, name := range []string{bias, Entailment, SelfCheck, Answer} {
		if math.Abs(fit.Weights[name]-truth.Weights[name]) > 0.15 {
			t.Errorf("got %v, want %v", fit.Weights, truth.Weights)
		}
	}
	if p := fit.Support(Checks{Numbers: 0, Entailment: 1, SelfCheck: 1, Answer: 1}); p != 0 {
		t.Errorf("a wrong number has support %v", p)
	}
	if few := New(Models{}, examples(MinExamples-1)); few.Weights != nil {
		t.Errorf("too few examples gave %v", few.Weights)
	}
}

func TestASavedFitServesOnlyItsModelsLanguageAndBasis(t *testing.T) {
	path, m := filepath.Join(t.TempDir(), "new", "calibration.json"), Models{"g", "j", true, "entailed"}
	for _, answers := range []int{40, 50} {
		if err := Save(path, Fit{m, answers, truth.Weights}); err != nil {
			t.Fatal(err)
		}
	}
	for models, want := range map[Models]int{m: 50, {"g", "j", false, "entailed"}: 0, {"other", "j", true, "entailed"}: 0, {"g", "j", true, "absent"}: 0} {
		if fit, err := Find(path, models); err != nil || fit.Answers != want {
			t.Errorf("%+v: %+v, %v", models, fit, err)
		}
	}
	os.WriteFile(path, []byte("[{"), 0o600)
	if _, err := Find(path, m); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a damaged file: %v", err)
	}
}

func TestAReleasedFileIsKeptWholeAndItsFitWeighsNoOtherChecks(t *testing.T) {
	path, m := filepath.Join(t.TempDir(), "calibration.json"), Models{"g", "j", true, "entailed"}
	os.WriteFile(path, []byte(`[{"generator": "g", "judge": "j", "english": true, "answers": 44, "weights": {"bias": 5, "self_check": 0.25}}]`), 0o600)
	if fit, err := Find(path, m); err != nil || fit.Weights != nil {
		t.Errorf("%+v, %v", fit, err)
	}
	if err := Save(path, Fit{m, 50, truth.Weights}); err != nil {
		t.Fatal(err)
	}
	if fits, err := read(path); err != nil || len(fits) != 2 || fits[0].Answers != 44 || fits[0].Weights[SelfCheck] != 0.25 {
		t.Errorf("%+v, %v", fits, err)
	}
}
