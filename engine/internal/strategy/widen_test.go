package strategy

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAProcedureIsReadWhole(t *testing.T) {
	manual := "# Manual\n\n## Care\n\nWarning: isolate the power first.\n\n"
	for i := 1; i <= 24; i++ {
		part := fmt.Sprintf("bracket number %d", i)
		if i == 13 {
			part = "gasket"
		}
		manual += fmt.Sprintf("%d. Take off the %s and lay it on a clean cloth beside the others, in the order of removal.\n", i, part)
	}
	files := map[string]string{"manual.md": manual + "\n## Storage\n\nKeep the unit dry."}
	read := func(question string) string {
		run, _ := ask(t, atFast, files, question, one(lines{answer: "unknown"}))
		return run.Rounds[0].Passages[0].Shown
	}
	if got := read("How do I replace the gasket?"); !strings.Contains(got, "Warning") || strings.Count(got, "Take off") != 24 || strings.Contains(got, "dry") {
		t.Errorf("for the procedure, the generator read %q", got)
	}
	if got := read("Colour of the gasket?"); strings.Count(got, "Take off") == 24 {
		t.Error("a question about one step read them all")
	}
}

func TestCopiesAreReadOnce(t *testing.T) {
	const same = "# Bolts\n\nThe bolts take 25 Nm."
	files := map[string]string{"a.md": same, "b.md": same, "c.md": same, "d.md": same, "e.md": "# Spares\n\nSpare bolts take a week to come."}
	run, _ := ask(t, atFast, files, "What do the bolts take?", one(lines{answer: "unknown"}))
	var titles []string
	for _, p := range run.Rounds[0].Passages {
		titles = append(titles, p.Title)
	}
	if slices.Sort(titles); !slices.Equal(titles, []string{"Bolts", "Spares"}) {
		t.Errorf("the shortlist is %q", titles)
	}
}

func TestAnEnglishQuestionOfOtherTextGoesToTheMultilingualJudge(t *testing.T) {
	m := one(lines{answer: "Brightwater services the Halden pump.", short: "Brightwater"})
	ask(t, atFast, map[string]string{"pumpe.md": "Die Halden wird im Herbst von Brightwater gewartet und ist nicht laut."}, "Who services the Halden?", m)
	if len(m.english) == 0 || slices.Contains(m.english, true) {
		t.Errorf("English: %v", m.english)
	}
}
