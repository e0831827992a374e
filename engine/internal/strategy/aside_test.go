package strategy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
)

func asides(outcome step.Outcome) (all []string) {
	for _, a := range outcome.Asides {
		all = append(all, fmt.Sprintf("%s %s: %s", a.Relation, filepath.Base(a.Passage.Path), a.Passage.Text[a.Start:a.End]))
	}
	return all
}

func TestPassagesThatDisagreeAreBothShown(t *testing.T) {
	files := map[string]string{
		"a.txt": "The north gate is painted green.", "b.txt": "The north gate is painted red.",
		"c.txt": "The south gate is painted blue.", "d.txt": "The north gate is painted green, and creaks.",
	}
	for _, l := range []lines{
		{answer: "The north gate is painted green.", short: "green"},
		{note: "[1] *The north gate is painted green.*", answer: "It is green or else pink.", short: "green or pink"},
	} {
		_, outcome := askByKind(t, files, "What is the north gate painted?", one(l))
		if got := asides(outcome); !slices.Equal(got, []string{"disagrees b.txt: The north gate is painted red."}) {
			t.Errorf("%s: %q", l.answer, got)
		}
	}
}

func TestTheClauseThatAnExceptionNamesIsReadAndShown(t *testing.T) {
	for name, clause := range map[string]string{
		"in the text":  "## Storms\n\n9.1 Pipes are lagged.\n\n9.2 Gales fall to the owner.\n\n9.21 Floods are shared.",
		"as a heading": "## 9.2 Storms\n\nGales fall to the owner.",
	} {
		files := map[string]string{"lease.md": "# Lease\n\n## Repairs\n\nThe tenant mends the roof, except as in 9.2.\n\n" + clause}
		run, outcome := askByKind(t, files, "Who mends the roof?", one(lines{answer: "The tenant mends the roof.", short: "the tenant"}))
		read := slices.ContainsFunc(run.Rounds[0].Passages, func(p *step.Passage) bool { return strings.Contains(p.Shown, "Gales") })
		if got := asides(outcome); !read || len(got) != 1 || !strings.Contains(got[0], "Gales") || strings.Contains(got[0], "Floods") {
			t.Errorf("%s: read %v, shown %q", name, read, got)
		}
	}
}

// leases are 200 from one template. The 38th, Dora Hale's, has an amendment.
func leases() map[string]string {
	first := strings.Fields("Anna Boris Carl Dora Emil Fay Gus Hana Ivan Jill Karl Lena Mona Nils Olga Piet Rosa Sven Tess Ulla")
	last := strings.Fields("Ames Birch Cole Dunn Eady Finch Gale Hale Innes Judd")
	files := map[string]string{"change.txt": "Amendment to the lease of Dora Hale\n\nFrom June the monthly rent is £777."}
	for i := range 200 {
		files[fmt.Sprintf("%03d.md", i)] = fmt.Sprintf("This lease is between Ashgrove Estates and %s %s (the Tenant).\n\n"+
			"## Rent\n\nThe Tenant pays a monthly rent of £%d on the first day.\n\n## Pets\n\nThe Tenant keeps no pets in the flat.\n\n"+
			"## Changes\n\nThe lease is amended only in writing.", first[i/10], last[i%10], 1000+i)
	}
	return files
}

func TestAQuestionThatNamesAPartyReadsItsContract(t *testing.T) {
	for question, want := range map[string][]string{
		"What monthly rent does Tess Cole pay?":           {"182.md"},
		"what monthly rent does tess cole pay":            {"182.md"},
		"May Boris Ames keep pets in the flat?":           {"010.md"},
		"Is Tess Cole's rent higher than Carl Dunn's?":    {"023.md", "182.md"},
		"Which tenant pays a monthly rent of £1150?":      {"150.md"},
		"What monthly rent does Dora Hale pay each time?": {"037.md", "change.txt"},
	} {
		run, outcome := askByKind(t, leases(), question, one(lines{answer: "unknown"}))
		var read []string
		for _, round := range run.Rounds {
			for _, p := range round.Passages {
				if read = append(read, filepath.Base(p.Path)); !strings.Contains(p.Label(), "lease") {
					t.Errorf("%s: %q does not say whose it is", question, p.Label())
				}
			}
		}
		slices.Sort(read)
		amended := slices.ContainsFunc(asides(outcome), func(s string) bool { return strings.HasPrefix(s, "amendment ") })
		if !slices.Equal(slices.Compact(read), want) || amended != slices.Contains(want, "change.txt") {
			t.Errorf("%s: read %q, beside %q", question, read, asides(outcome))
		}
	}
}

func TestAQuestionThatNamesNoPartyListsCandidates(t *testing.T) {
	for _, question := range []string{"What is the monthly rent?", "What monthly rent does Zeno Quill pay?"} {
		m := one(lines{})
		run, outcome := askByKind(t, leases(), question, m)
		if got := asides(outcome); !run.Ambiguous || run.Candidates != 200 || len(got) != 10 || !strings.HasSuffix(got[0], "(the Tenant).") || len(m.generator.Batches) > 0 {
			t.Errorf("%s: %d candidates: %q", question, run.Candidates, got)
		}
	}
	run, outcome := askByKind(t, leases(), "Who keeps no pets?", one(lines{answer: "The Tenant keeps no pets.", short: "The Tenant"}))
	if run.Ambiguous || run.Candidates != 200 || outcome.Best().Verdict != verify.Supported {
		t.Errorf("what all of them say: %d candidates, %+v", run.Candidates, outcome)
	}
}

func TestAChinesePartyIsToldFromLikeNames(t *testing.T) {
	files := map[string]string{}
	for i := range 40 {
		name := string([]rune("王李张刘陈")[i/8]) + []string{"建国", "少华", "建军", "小明", "多多", "国强", "秀英", "丽"}[i%8]
		files[fmt.Sprintf("%02d.md", i)] = fmt.Sprintf("本合同由恒岳物业与%s（承租人）签订。\n\n## 租金\n\n承租人每月支付租金%d元，于月初付清。", name, 3000+i)
	}
	if run, _ := askByKind(t, files, "李建军每月的租金是多少？", one(lines{answer: "unknown"})); run.Ambiguous || filepath.Base(run.Rounds[0].Passages[0].Path) != "10.md" {
		t.Errorf("read %+v", run.Rounds)
	}
	if run, _ := askByKind(t, files, "每月的租金是多少？", one(lines{})); !run.Ambiguous {
		t.Errorf("read %+v", run.Rounds[0].Passages[0])
	}
}

func TestAPartysClauseAnswersInItsOwnWords(t *testing.T) {
	for check, want := range map[string]string{"Yes": "The Tenant pays a monthly rent of £1182 on the first day.", "No": "£1182"} {
		l := lines{answer: "Tess Cole owes a monthly rent of £1182.", short: "£1182", check: check}
		if _, outcome := askByKind(t, leases(), "What monthly rent does Tess Cole pay?", one(l)); outcome.Guess != want || (outcome.Best().Verdict == verify.Supported) != (check == "Yes") {
			t.Errorf("%s: %+v", check, outcome)
		}
	}
}
