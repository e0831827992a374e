package strategy

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/internal/lmtest"
)

func TestFurtherQueriesFindWhatTheQuestionMisses(t *testing.T) {
	files := map[string]string{"side.txt": "Mothers receive full wages."}
	for i := range 12 {
		files[fmt.Sprint(i, ".txt")] = fmt.Sprintf("Sick leave %d%[1]d rule %c%[2]c", i, 'a'+i)
	}
	const plain, comparison = "What is the sick leave rule?", "Is sick leave better than time off for a baby?"
	for _, c := range []struct {
		expand, question string
		found            bool
	}{
		{step.ExpandAuto, plain, false}, {step.ExpandAuto, comparison, true}, {step.ExpandNone, comparison, false},
		{step.Subquestions, plain, true}, {step.Fusion, plain, true}, {step.HyDE, plain, true},
	} {
		m := &scripted{generator: &lmtest.Model{Script: func(string, string) string { return " sick leave\n- what mothers receive\n- \n" }}}
		run, _ := newRun(t, files, c.question, m)
		run.Expand = c.expand
		ranked, err := run.Gather(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if found := slices.ContainsFunc(ranked[:4], func(p *step.Passage) bool { return p.Title == "side" }); found != c.found || (len(m.generator.Batches) > 0) != c.found {
			t.Errorf("%+v: found %v by %q", c, found, run.Queries)
		}
	}
}
