package read

import (
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/verify"
)

const mill = "Ruth founded the mill beside the river. It shut in 1958. The roof is slate.\n\n| Town | People (millions) |\n|---|---|\n| Leeds | 0.8 |\n| York | 0.2 |"

func answered(t *testing.T, question string, m *envtest.Models) verify.Claim {
	t.Helper()
	round := evidence.NewRound(question, []*evidence.Passage{envtest.Passage(mill)}, 1)
	r, err := Open(t.Context(), envtest.On(nil, m), plan.Node{Question: question}, round, round.Passages)
	if err != nil {
		t.Fatal(err)
	}
	note, err := r.Note(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c, err := r.Answer(t.Context(), note)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSentencesAreNumberedUnderTheirTablesHeader(t *testing.T) {
	m := envtest.Saying(envtest.Lines{})
	answered(t, "Who?", m)
	if read := m.Prompts("Note:")[0]; !strings.HasSuffix(read, "[3] The roof is slate.\n| Town | People (millions) |\n[4] | Leeds | 0.8 |\n[5] | York | 0.2 |\nQuestion: Who?") {
		t.Error(read)
	}
}

func TestEveryQuoteIsOneThatDecides(t *testing.T) {
	for name, c := range map[string]struct {
		question, pointers string
		want               []string
	}{
		"as pointed":              {"When did it shut?", "2]", []string{"It shut in 1958."}},
		"too many pointers":       {"When did it shut?", "3] [2] [5]", []string{"It shut in 1958."}},
		"beside the answer":       {"When did it shut?", "3]", []string{"It shut in 1958."}},
		"at no sentence":          {"When did it shut?", "99] [0] [x", []string{"It shut in 1958."}},
		"leaning on what is said": {"When did the mill beside the river shut?", "2]", []string{"Ruth founded the mill beside the river. It shut in 1958."}},
	} {
		m := envtest.Scripted(func(user, cue string) string {
			if cue == "Note: [" {
				return c.pointers
			}
			return envtest.Lines{Answer: "It shut in 1958.", Short: "1958"}.At(user, cue)
		})
		if got := envtest.Quotes(answered(t, c.question, m).Rests); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestWhatIsWrittenIsTidied(t *testing.T) {
	for _, c := range []struct {
		written, short, text, answer string
		basis                        verify.Basis
	}{
		{"How big? According to [4], Leeds has 0.8 million [4].", "0.8", "Leeds has 0.8 million.", "0.8 million", verify.Entailed},
		{"It is Dray & Co.", "Dray & Co.", "It is Dray & Co.", "Dray & Co", verify.Entailed},
		{"It shut.", "No.", "It shut.", "No", verify.Inferred},
		{"How big?", "York", "", "", ""},
	} {
		if got := answered(t, "How big?", envtest.Saying(envtest.Lines{Answer: c.written, Short: c.short})); got.Text != c.text || got.Answer != c.answer || got.Basis != c.basis {
			t.Errorf("%q: %+v", c.written, got)
		}
	}
}

func TestYesOrNoAnswersOnlyAClosedQuestion(t *testing.T) {
	for _, c := range []struct{ open, sentence, want string }{
		{"whether", "Yes. Ruth founded it.", "yes"},
		{"who", "Yes. Ruth founded it.", "Ruth founded it."},
		{"who", "是的，Ruth 创办的。", "Ruth 创办的。"},
		{"who", "No one but Ruth founded it.", "No one but Ruth founded it."},
		{"who", "Yes", ""},
	} {
		got := answered(t, "founded by ruth", envtest.Saying(envtest.Lines{Open: c.open, Answer: c.sentence, Short: "yes"}))
		if got.Answer != c.want || (got.Basis == verify.Inferred) != (c.open == "whether") {
			t.Errorf("%+v: %q, %s", c, got.Answer, got.Basis)
		}
	}
}

func TestTheCrossEncoderPointsForASmallGenerator(t *testing.T) {
	m := envtest.Saying(envtest.Lines{Answer: "Tiles.", Short: "tiles"})
	m.Small = true
	if c := answered(t, "What is the roof?", m); len(c.Rests) != 1 || c.Rests[0].Text() != "The roof is slate." || m.Prompts("Note: [") != nil {
		t.Errorf("%+v", c)
	}
}
