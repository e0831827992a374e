package strategy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lmtest"
)

func askByKind(t *testing.T, files map[string]string, question string, m *scripted) (*step.Run, step.Outcome) {
	t.Helper()
	run, _ := newRun(t, files, question, m)
	run.Kind = kind.Of(question)
	outcome, err := atNormal(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	return run, outcome
}

func TestKeywordsGetPassagesAndRunNoModel(t *testing.T) {
	m := one(lines{})
	if _, outcome := askByKind(t, documents, "drip lines", m); outcome.Best().Verdict != verify.Unchecked || !strings.Contains(quotes(outcome.Best())[0], "south tunnels") || len(m.generator.Batches) > 0 {
		t.Errorf("%+v after %d batches", outcome, len(m.generator.Batches))
	}
}

func TestAProcedureIsGivenWordForWord(t *testing.T) {
	const steps = "Warning: isolate the power.\n\n1. Undo the bolts.\n2. Pull the seal."
	files := map[string]string{"seal.md": "# Replacing the seal\n\n" + steps}
	if _, outcome := askByKind(t, files, "How do I replace the seal?", one(lines{})); outcome.Guess != steps || quotes(outcome.Best())[0] != steps {
		t.Errorf("%+v", outcome)
	}
	if _, outcome := askByKind(t, files, "How do I order the seal?", one(lines{check: "No", answer: "unknown"})); outcome.Best().Verdict != verify.NotFound {
		t.Errorf("the steps of another task: %+v", outcome)
	}
}

func TestAnExplanationGoesOnWithItsCheckedFacts(t *testing.T) {
	files := map[string]string{"well.md": "The well is closed because the water is hard. Lime blocks drip lines."}
	l := lines{note: "[1] *Lime blocks drip lines.*\n[1] *Frogs live there.*", answer: "The well is closed because the water is hard.", short: "hard water"}
	if _, outcome := askByKind(t, files, "Why is the well closed?", one(l)); len(outcome.Sentences) != 2 || outcome.Sentences[1].Text != "Lime blocks drip lines." {
		t.Errorf("%+v", outcome)
	}
}

func TestASummaryReadsEverySectionAndMergesItsNotes(t *testing.T) {
	lease := "# Lease\n\n"
	for i := range 20 {
		lease += fmt.Sprintf("## Part %c\n\nClause %[1]c%[1]c%[1]c binds. %[2]s\n\n", 'a'+i, strings.Repeat("And so it goes on and on. ", 34))
	}
	var read strings.Builder
	m := &scripted{generator: &lmtest.Model{Script: func(user, _ string) string {
		read.WriteString(user)
		_, first, _ := strings.Cut(user, "Clause ")
		return " Clause " + first[:3] + " binds.\n- The tenant owns a yacht."
	}}}
	files := map[string]string{"l.md": lease, "other.md": "# Hall\n\nThe hall has a lease too."}
	run, outcome := askByKind(t, files, "Summarise the lease", m)
	if _, documents := run.Coverage(); documents != 1 || strings.Count(read.String(), "> Part") != 20 || len(outcome.Sentences) > 12 || len(outcome.Sentences) == 0 {
		t.Fatalf("%d documents gave %+v", documents, outcome)
	}
	for _, s := range outcome.Sentences {
		if s.Verdict != verify.Supported || !strings.Contains(quotes(s)[0], s.Text) {
			t.Errorf("%q cites %q", s.Text, quotes(s))
		}
	}
	for _, question := range []string{"Summarise the insurance policy", "Summarise it"} {
		if _, outcome := askByKind(t, files, question, m); len(outcome.Sentences) > 0 {
			t.Errorf("%s: %+v", question, outcome)
		}
	}
}

func TestRowsAreNeverTallied(t *testing.T) {
	table := "row,customer,state,crates\n"
	for i := range 200 {
		table += fmt.Sprintf("%d,shop%c%c,%s,3\n", i+1, 'a'+i/26, 'a'+i%26, []string{"paid", "overdue"}[i%2])
	}
	files := map[string]string{"bills.csv": table}
	if _, outcome := askByKind(t, files, "How many rows are overdue?", one(lines{answer: "3 overdue.", short: "3"})); outcome.Best().Verdict == verify.Supported {
		t.Errorf("%+v", outcome)
	}
	if _, outcome := askByKind(t, files, "How many crates has shopcd?", one(lines{answer: "shopcd: 3.", short: "3"})); outcome.Best().Verdict != verify.Supported {
		t.Errorf("one row's cell: %+v", outcome)
	}
}

func TestTheProgramComparesTheValuesOfTwoSides(t *testing.T) {
	files := map[string]string{"a.txt": "The Mill opened in 1921.", "b.txt": "The Dock opened in 1858."}
	for values, want := range map[string]bool{"Mill = 1921; Dock = 1858": true, "Mill = 1921; Dock = 1758": false} {
		l := lines{note: "[1] *The Mill opened in 1921.*\n[2] *The Dock opened in 1858.*", answer: "The Mill opened first.", short: "Mill"}
		m := &scripted{generator: &lmtest.Model{Script: func(user, cue string) string {
			if strings.HasSuffix(cue, "Compare:") {
				return values
			} else if strings.HasSuffix(cue, "Answer: Dock") {
				return " opened first."
			}
			return l.at(user, cue)
		}}}
		_, outcome := askByKind(t, files, "Which opened first, the Mill or the Dock?", m)
		if best := outcome.Best(); outcome.Guess != "Dock" || (best.Verdict == verify.Supported) != want || !strings.HasPrefix(best.Text, "Dock opened first (Mill: 1921; Dock: ") {
			t.Errorf("%s: %+v", values, outcome)
		}
	}
}

func TestValuesOfOtherSidesThanTheQuestionsAreAskedForAgain(t *testing.T) {
	files := map[string]string{"a.txt": "Ann, born in 1921, founded the Mill.", "b.txt": "Bo, born in 1858, founded the Dock."}
	l := lines{answer: "Ann is older.", short: "Ann"}
	m := &scripted{generator: &lmtest.Model{Script: func(user, cue string) string {
		if strings.HasSuffix(cue, "Compare:") {
			return "Ann = 1921; Bo = 1858"
		} else if strings.HasSuffix(cue, "Compare: the Mill =") {
			return " 1921; the Dock = 1858"
		}
		return l.at(user, cue)
	}}}
	if _, outcome := askByKind(t, files, "Which has the older founder, the Mill or the Dock?", m); outcome.Guess != "the Dock" {
		t.Errorf("%+v", outcome)
	}
}

func TestWhereIsNotAnsweredWithWhen(t *testing.T) {
	files := map[string]string{"a.txt": "The board met in 2019 in Ludlow, in room 1204."}
	for _, c := range []struct{ question, answer, short, more, want string }{
		{"Where did the board meet?", "The board met in 2019.", "2019", " Ludlow.", "Ludlow"},
		{"Where did the board meet?", "The board met in 2019.", "2019", " 2019.", ""},
		{"Where did the board meet?", "The board met in room 1204.", "1204", " Ludlow.", "1204"},
		{"When did the board meet?", "The board met in 2019.", "2019", " Ludlow.", "2019"},
	} {
		m := &scripted{generator: &lmtest.Model{Script: func(user, cue string) string {
			if strings.HasSuffix(cue, c.short+" in") {
				return c.more
			}
			return lines{answer: c.answer, short: c.short}.at(user, cue)
		}}}
		for _, effort := range []Strategy{atFast, atNormal} {
			if _, outcome := ask(t, effort, files, c.question, m); outcome.Guess != c.want {
				t.Errorf("%+v: %+v", c, outcome)
			}
		}
	}
}

func TestAnEchoOfTheQuestionAndTheModelsOwnCitationsAreDropped(t *testing.T) {
	const question = "茶苗来自哪里？"
	_, outcome := ask(t, atFast, documents, question, one(lines{answer: question + "根据段落[1]，茶苗来自安溪。", short: "安溪"}))
	if s := outcome.Sentences; len(s) != 1 || s[0].Text != "茶苗来自安溪。" || s[0].Verdict != verify.Supported {
		t.Errorf("%+v", s)
	}
	if _, outcome = ask(t, atFast, documents, question, one(lines{answer: question, short: "安溪"})); len(outcome.Sentences) > 0 {
		t.Errorf("a bare echo gave %+v", outcome)
	}
}
