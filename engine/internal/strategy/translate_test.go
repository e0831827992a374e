package strategy

import (
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lmtest"
)

func TestAnAnswerIsJudgedInTheLanguageOfItsEvidence(t *testing.T) {
	const source = "The bolts of the Halden Pump take 25 Nm."
	files := map[string]string{"pump.md": "# Halden Pump\n\n" + source}
	for name, c := range map[string]struct {
		answer, translation string
		want                verify.Verdict
	}{
		"a right answer":                  {"Halden Pump 的螺栓扭矩是 25 Nm。", source, verify.Supported},
		"a wrong answer":                  {"Halden Pump 的螺栓是铜做的。", "The bolts of the Halden Pump are made of copper.", verify.Contradicted},
		"a number that translation mends": {"Halden Pump 的螺栓扭矩是 52 Nm。", source, verify.Unsupported},
	} {
		written, translations := lines{note: "[1] " + c.answer, answer: c.answer, short: "Halden Pump"}, 0
		m := &scripted{generator: &lmtest.Model{Script: func(user, cue string) string {
			if !strings.HasSuffix(cue, "Translation:") {
				return written.at(user, cue)
			}
			if translations++; strings.Contains(user, source) {
				t.Errorf("%s: the translator saw the passage", name)
			}
			return c.translation
		}}}
		_, outcome := ask(t, atNormal, files, "Halden Pump 的螺栓要拧多紧？", m)
		best := outcome.Best()
		if translations == 0 || best.Verdict != c.want || best.Text != c.answer {
			t.Errorf("%s: %+v after %d translations", name, best, translations)
		}
		if c.want == verify.Supported && !slices.Equal(quotes(best), []string{source}) {
			t.Errorf("%s cites %q", name, quotes(best))
		}
	}
}
