package gather

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
)

// shown returns what the generator would read of each passage, for a node.
func shown(t *testing.T, files map[string]string, n plan.Node) (texts []string) {
	t.Helper()
	e := envtest.On(envtest.Index(t, files), envtest.Saying(envtest.Lines{}))
	r, err := Rank(t.Context(), e, n, ExpandNone, nil)
	if err != nil {
		t.Fatal(err)
	}
	round, err := Round(t.Context(), e, n, r.Passages, Worth(r.Passages, 4))
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range round.Passages {
		texts = append(texts, strings.Join(envtest.Quotes(p.Shown()), " "))
	}
	return texts
}

func TestPruningSparesStepsWarningsAndExceptions(t *testing.T) {
	const opening, kept = "The kit is sold here. The seal lasts long. A seal is cheap. The box is blue. ", "The kit is sold here. The seal lasts long. A seal is cheap."
	for text, want := range map[string]string{
		opening + "The lid is red.": kept,
		opening + "Warning: isolate the power. Rent is due, except as in 9.2.": kept + " Warning: isolate the power. Rent is due, except as in 9.2.",
		opening + "\n\n1. Undo the bolts.\n2. Lift the cover.":                 "",
		opening + "First undo the bolts. Lift the cover.":                      "",
		opening + "Undo the bolts. Lift the cover. Pull the ring off.":         "",
	} {
		if want == "" {
			want = text
		}
		if got := shown(t, map[string]string{"kit.md": text, "other.md": "Nothing."}, plan.Node{Question: "seal"})[0]; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestOneShortDocumentIsReadWhole(t *testing.T) {
	const first = "The kit is sold here. The seal lasts long. A seal is cheap. The box is blue."
	if got := shown(t, map[string]string{"kit.md": first + "\n\n## Lid\n\nIt is red."}, plan.Node{Question: "seal"}); !slices.Equal(got, []string{first, "It is red."}) {
		t.Errorf("%q", got)
	}
}

func TestTheBestChinesePassageIsNotPruned(t *testing.T) {
	const best = "seal price 在此。它很耐用。它很便宜。盒子是蓝色的。盖子是红色的。"
	files := map[string]string{"a.md": best, "b.md": "套件在此出售。seal 很耐用。seal 很便宜。盒子是蓝色的。切勿带电操作。"}
	if got := shown(t, files, plan.Node{Question: "seal price"}); !slices.Equal(got, []string{best, "套件在此出售。seal 很耐用。seal 很便宜。 切勿带电操作。"}) {
		t.Errorf("%q", got)
	}
}

func TestAProcedureIsReadWhole(t *testing.T) {
	manual := "# Manual\n\n## Care\n\nWarning: isolate the power first.\n\n"
	for i := 1; i <= 24; i++ {
		part := fmt.Sprintf("bracket number %d", i)
		if i == 13 {
			part = "gasket"
		}
		manual += fmt.Sprintf("%d. Take off the %s and lay it on a clean cloth beside the others, in the order of removal.\n", i, part)
	}
	files := map[string]string{"manual.md": manual + "\n## Storage\n\nKeep the unit dry.", "other.md": "Nothing."}
	if got := shown(t, files, plan.Node{Op: plan.Quote, Question: "gasket"})[0]; !strings.Contains(got, "Warning") || strings.Count(got, "Take off") != 24 || strings.Contains(got, "dry") {
		t.Errorf("for the procedure, the generator read %q", got)
	}
	if got := shown(t, files, plan.Node{Question: "gasket"})[0]; strings.Count(got, "Take off") == 24 {
		t.Error("a question about one step read them all")
	}
}

func TestCopiesAreReadOnce(t *testing.T) {
	const same = "# Bolts\n\nThe bolts take 25 Nm."
	files := map[string]string{"a.md": same, "b.md": same, "c.md": same, "d.md": same, "e.md": "# Spares\n\nSpare bolts take a week to come."}
	if got := shown(t, files, plan.Node{Question: "What do the bolts take?"}); len(got) != 2 {
		t.Errorf("the shortlist is %q", got)
	}
}

func TestFurtherQueriesFindWhatTheQuestionMisses(t *testing.T) {
	files := map[string]string{"side.txt": "Mothers receive full wages."}
	for i := range 12 {
		files[fmt.Sprint(i, ".txt")] = fmt.Sprintf("Sick leave %d%[1]d rule %c%[2]c", i, 'a'+i)
	}
	view := envtest.Index(t, files)
	for method, want := range map[string]bool{ExpandAuto: false, ExpandNone: false, Subquestions: true, Fusion: true, HyDE: true} {
		m := envtest.Saying(envtest.Lines{Facts: " sick leave\n- what mothers receive\n- \n"})
		r, err := Rank(t.Context(), envtest.On(view, m), plan.Node{Question: "What is the sick leave rule?"}, method, nil)
		if err != nil {
			t.Fatal(err)
		}
		if found := slices.ContainsFunc(r.Passages[:4], func(p *evidence.Passage) bool { return p.Title == "side" }); found != want || (len(m.Generator.Batches) > 0) != want {
			t.Errorf("%s: found %v by %q", method, found, r.Expansions)
		}
		if want && len(m.Generator.Batches[0][0].Prompt) != 3 {
			t.Errorf("%s has examples, whose words could reach a query", method)
		}
	}
}

func TestLinksAndTheShortlistCanBeLeftOut(t *testing.T) {
	view := envtest.Index(t, envtest.Nursery)
	for without, want := range map[string]int{"": 2, trace.Links: 1, trace.Shortlist: 1} {
		e := envtest.On(view, envtest.Saying(envtest.Lines{}))
		e.Without = []string{without}
		if found, _ := Shortlist(t.Context(), e, "north greenhouse"); len(found) != want || (found[0].Rank == 6) == (without == trace.Shortlist) {
			t.Errorf("without %q: %d passages, the first at %v", without, len(found), found[0].Rank)
		}
	}
}
