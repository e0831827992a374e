package answer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/verify"
)

func asides(out outcome.Outcome) (all []string) {
	for _, a := range out.Asides {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s %s: %s %s", a.Relation, filepath.Base(a.Passage.Path), a.Text(), a.Answer)))
	}
	return all
}

func TestPassagesThatDisagreeAreBothShown(t *testing.T) {
	view := envtest.Index(t, map[string]string{
		"a.txt": "The north gate is painted green.", "b.txt": "The north gate is painted red.",
		"c.txt": "| Gate | Fault |\n|---|---|\n| north | rust |\n| south | rot |", "d.txt": "The south gate is painted blue.",
	})
	green := lines{Point: []string{"green"}, Answer: "The north gate is painted green.", Short: "green"}
	muddled := lines{Point: []string{"green", "red"}, Answer: "It is painted green or red.", Short: "green or red"}
	for _, c := range []struct {
		both, red lines
		want      []string
	}{
		{green, lines{Answer: "It is red.", Short: "red"}, []string{"disagrees b.txt: The north gate is painted red. red"}},
		{muddled, lines{Answer: "It is red.", Short: "red"}, []string{"disagrees b.txt: The north gate is painted red. red"}},
		{green, lines{Answer: "It is red.", Short: "red", Check: "No"}, nil},
	} {
		m := envtest.Scripted(func(user, cue string) string {
			if red, alsoGreen := strings.Contains(user, "red."), strings.Contains(user, "green."); red && alsoGreen {
				return c.both.At(user, cue)
			} else if red {
				return c.red.At(user, cue)
			}
			return green.At(user, cue)
		})
		if out := run(t, envtest.On(view, m), "What is the north gate painted?", normal); out.Guess != "green" || !slices.Equal(asides(out), c.want) {
			t.Errorf("%s: %q beside %q", c.both.Answer, out.Guess, asides(out))
		}
	}
}

func TestTheClauseThatAnExceptionNamesIsReadAndShown(t *testing.T) {
	for name, clause := range map[string]string{
		"in the text":  "## Storms\n\n9.1 Pipes are lagged.\n\n9.2 Gales fall to the owner.\n\n9.21 Floods are shared.",
		"as a heading": "## 9.2 Storms\n\nGales fall to the owner.",
	} {
		files := map[string]string{"lease.md": "# Lease\n\n## Repairs\n\nThe tenant mends the roof, except as in 9.2.\n\n" + clause, "other.md": "Nothing."}
		m := envtest.Saying(lines{Point: []string{"roof"}, Answer: "The tenant mends the roof.", Short: "the tenant"})
		_, out := ask(t, files, "Who mends the roof?", m)
		if got := asides(out); !strings.Contains(m.Prompts("Note:")[0], "Gales") || len(got) != 1 || !strings.Contains(got[0], "Gales") || strings.Contains(got[0], "Floods") {
			t.Errorf("%s: shown %q", name, got)
		}
	}
}

func TestContractsFromOneTemplate(t *testing.T) {
	first := strings.Fields("Anna Boris Carl Dora Emil Fay Gus Hana Ivan Jill Karl Lena Mona Nils Olga Piet Rosa Sven Tess Ulla")
	last := strings.Fields("Ames Birch Cole Dunn Eady Finch Gale Hale Innes Judd")
	files := map[string]string{"change.txt": "Amendment to the lease of Dora Hale\n\nFrom June the monthly rent is £777."}
	for i := range 200 {
		files[fmt.Sprintf("%03d.md", i)] = fmt.Sprintf("This lease is between Ashgrove Estates and %s %s (the Tenant).\n\n"+
			"## Rent\n\nThe Tenant pays a monthly rent of £%d on the first day.\n\n## Pets\n\nThe Tenant keeps no pets in the flat.\n\n"+
			"## Changes\n\nThe lease is amended only in writing.", first[i/10], last[i%10], 1000+i)
	}
	view, names := envtest.Index(t, files), []string{"tess", "boris", "carl", "dora", "zeno", "ashgrove"}
	for question, want := range map[string][]string{
		"What monthly rent does Tess Cole pay?":           {"182.md"},
		"what monthly rent does tess cole pay ashgrove":   {"182.md"},
		"May Boris Ames keep pets in the flat?":           {"010.md"},
		"Is Tess Cole's rent higher than Carl Dunn's?":    {"023.md", "182.md"},
		"What monthly rent does Dora Hale pay each time?": {"037.md", "change.txt"},
	} {
		e := envtest.On(view, envtest.Saying(lines{Names: names}))
		out := run(t, e, question, normal)
		var read []string
		for _, p := range e.Trace.Rounds[0].Passages {
			if read = append(read, filepath.Base(p.Path)); !strings.Contains(p.Label(), "lease") {
				t.Errorf("%s: %q does not say whose it is", question, p.Label())
			}
		}
		slices.Sort(read)
		amended := slices.ContainsFunc(asides(out), func(s string) bool { return strings.HasPrefix(s, "amendment change.txt") })
		if !slices.Equal(slices.Compact(read), want) || amended != slices.Contains(want, "change.txt") {
			t.Errorf("%s: read %q, beside %q", question, read, asides(out))
		}
	}
	for _, question := range []string{"What is the monthly rent?", "What monthly rent does Zeno Quill pay?", "What monthly rent does Tess pay?"} {
		m := envtest.Saying(lines{Names: names})
		out := run(t, envtest.On(view, m), question, normal)
		if got := asides(out); !out.Ambiguous || out.Candidates != 200 || len(got) != 10 || !strings.HasSuffix(got[0], "(the Tenant).") || m.Prompts("Note:") != nil {
			t.Errorf("%s: %d candidates: %q", question, out.Candidates, got)
		}
	}
	e := envtest.On(view, envtest.Saying(lines{}))
	if out := run(t, e, "Which tenant pays a monthly rent of £1150?", normal); out.Ambiguous || filepath.Base(e.Trace.Rounds[0].Passages[0].Path) != "150.md" {
		t.Errorf("a sum that one of them has: %+v", out)
	}
	out := run(t, envtest.On(view, envtest.Saying(lines{Answer: "The Tenant keeps no pets.", Short: "The Tenant"})), "Who keeps no pets?", normal)
	if out.Ambiguous || out.Candidates != 200 || out.Best().Verdict != verify.Supported {
		t.Errorf("what all of them say: %+v", out)
	}
}
