package answer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/verify"
	"sync/atomic"
)

func texts(out outcome.Outcome) (standing []string) {
	for _, d := range out.Decisions {
		if d.Stands() {
			standing = append(standing, d.Text)
		}
	}
	return standing
}

func TestKeywordsGetPassagesAsWellAsAnyAnswer(t *testing.T) {
	_, out := ask(t, envtest.Nursery, "drip lines", envtest.Saying(lines{Plan: "keywords"}))
	if out.Kind != plan.Keywords || out.Asides[0].Relation != evidence.Matches || !strings.Contains(out.Asides[0].Text(), "south tunnels") {
		t.Errorf("%+v", out)
	}
	_, out = ask(t, envtest.Nursery, "Brightwater", envtest.Saying(lines{Plan: "keywords", Point: []string{"Ludlow"}, Answer: "Brightwater trades from Ludlow.", Short: "Ludlow"}))
	if !out.Best().Stands() || len(out.Asides) != 1 || !strings.Contains(out.Asides[0].Text(), "services it") {
		t.Errorf("%+v", out)
	}
}

func TestAProcedureIsGivenWordForWord(t *testing.T) {
	const steps = "Warning: isolate the power.\n\n1. Undo the bolts.\n2. Pull the seal."
	files := map[string]string{"seal.md": "# Replacing the seal\n\n" + steps}
	l := lines{Plan: "instructions", Point: []string{"Pull"}}
	if _, out := ask(t, files, "How do I replace the seal?", envtest.Saying(l)); out.Guess != steps || !slices.Equal(envtest.Quotes(out.Best().Rests), []string{steps}) || !out.Best().Stands() {
		t.Errorf("%+v", out)
	}
	l.Check = "No"
	if _, out := ask(t, files, "How do I order the seal?", envtest.Saying(l)); out.Best().Stands() {
		t.Errorf("the steps of another task: %+v", out)
	}
}

func TestEachItemOfAListIsDecided(t *testing.T) {
	files := map[string]string{"a.md": "Bring boots and a torch. The hall is cold. Hats are needed too."}
	l := lines{Plan: "list", Point: []string{"boots"}, Answer: "Bring boots, a torch and hats.", Short: "boots; a torch; hats; skis"}
	_, out := ask(t, files, "what to bring", envtest.Saying(l))
	if !slices.Equal(texts(out), []string{"boots", "a torch", "hats"}) || len(out.Decisions) != 4 || out.Decisions[2].Rests[0].Text() != "Hats are needed too." {
		t.Errorf("%+v", out)
	}
}

func TestAClauseIsAbsentOnlyFromOneDocumentThatWasLookedThrough(t *testing.T) {
	contract := "# Catering\n\n"
	for i := range 20 {
		contract += fmt.Sprintf("## Part %c\n\nThe caterer serves %s.\n\n", 'a'+i, strings.Repeat(fmt.Sprintf("dish%c ", 'a'+i), 30))
	}
	contract += "## Books\n\nThe caterer shall write down every meal that is served."
	const question = "Must the caterer keep records?"
	l := lines{Plan: "clause", Point: []string{"write down"}, Answer: "It writes down every meal.", Short: "yes"}
	m := envtest.Saying(l)
	_, out := ask(t, map[string]string{"c.md": contract}, "Must the caterer write records?", m)
	if best := out.Best(); best.Basis != verify.Provided || !best.Stands() || !strings.Contains(best.Rests[0].Text(), "write down") || strings.Contains(m.Prompts("Note:")[0], "dish") {
		t.Errorf("a clause that is there: %+v", out)
	}
	l = lines{Plan: "clause", Nothing: true, Answer: "It must.", Short: "yes", Check: "No"}
	e, out := ask(t, map[string]string{"c.md": contract}, question, envtest.Saying(l))
	if read, _ := e.Trace.Coverage(); out.Decisions[1].Basis != verify.AbsentInPart || out.Best().Stands() || read != 10 || out.Passages != 21 {
		t.Errorf("after %d passages: %+v", read, out)
	}
	if _, out := ask(t, map[string]string{"d.md": "The caterer is late."}, question, envtest.Saying(l)); out.Best().Basis != verify.Absent || !out.Best().Stands() {
		t.Errorf("read whole: %+v", out)
	}
	if _, out := ask(t, map[string]string{"c.md": contract, "d.md": "The caterer is late."}, question, envtest.Saying(l)); out.Best().Stands() {
		t.Errorf("of two documents: %+v", out)
	}
	l.Plan = "fact"
	if _, out := ask(t, map[string]string{"c.md": contract}, "Who pays the caterer?", envtest.Saying(l)); out.Best().Stands() {
		t.Errorf("a fact that was not found: %+v", out)
	}
}

func TestAShortDocumentAmongOthersIsReadWithItsExceptions(t *testing.T) {
	m := envtest.Saying(lines{Plan: "clause", Point: []string{"Sundays"}, Answer: "Dogs may not enter on Sundays.", Short: "no"})
	files := map[string]string{"park.md": "# Park\n\nDogs may enter the park on a short lead.\n\n## Exceptions\n\nDogs may not enter the park on Sundays.", "hall.md": "The hall is let by the hour."}
	_, out := ask(t, files, "May dogs enter the park every day?", m)
	if read := m.Prompts("Note:")[0]; !strings.Contains(read, "short lead") || !strings.Contains(read, "on Sundays") || out.Guess != "no" {
		t.Errorf("%+v after reading %s", out, read)
	}
}

func TestASummaryReadsEverySectionAndMergesItsNotes(t *testing.T) {
	lease := "# Lease\n\n"
	for i := range 20 {
		lease += fmt.Sprintf("## Part %c\n\nClause %[1]c%[1]c%[1]c binds. %[2]s\n\n", 'a'+i, strings.Repeat("And so it goes on and on. ", 34))
	}
	writing := func(subject string) *envtest.Models {
		return envtest.Scripted(func(user, cue string) string {
			l := lines{Plan: "summary", Subject: subject, Facts: " The hall has a lease too."}
			if _, first, found := strings.Cut(user, "Clause "); found {
				l.Facts = " Clause " + first[:3] + " binds.\n- The tenant owns 2 yachts."
			}
			return l.At(user, cue)
		})
	}
	files, m := map[string]string{"l.md": lease, "other.md": "# Hall\n\nThe hall has a lease too."}, writing("lease")
	e, out := ask(t, files, "Summarise the lease", m)
	if _, documents := e.Trace.Coverage(); documents != 1 || strings.Count(strings.Join(m.Prompts("-"), ""), "> Part") != 20 || len(out.Decisions) > 12 || len(out.Decisions) == 0 {
		t.Fatalf("%d documents gave %+v", documents, out)
	}
	for _, d := range out.Decisions {
		if d.Verdict != verify.Supported || !strings.Contains(envtest.Quotes(d.Rests)[0], d.Text) {
			t.Errorf("%q cites %q", d.Text, envtest.Quotes(d.Rests))
		}
	}
	if _, out := ask(t, files, "Summarise the insurance policy", writing("insurance policy")); len(out.Decisions) > 0 {
		t.Errorf("a document that is not there: %+v", out)
	}
	if _, out := ask(t, files, "what are these about", writing("everything")); !slices.Equal(texts(out), []string{"Clause aaa binds.", "The hall has a lease too."}) {
		t.Errorf("an overview: %q", texts(out))
	}
}

func TestTheGeneratorNeverTalliesRowsOrDocumentsItself(t *testing.T) {
	table := "row,customer,state,crates\n"
	for i := range 200 {
		table += fmt.Sprintf("%d,x%c%c,%s,3\n", i+1, 'a'+i/26, 'a'+i%26, []string{"paid", "overdue"}[i%2])
	}
	view := envtest.Index(t, map[string]string{"bills.csv": table, "note.md": "In all, 40 pallets came."})
	for _, c := range []struct {
		question string
		l        lines
		want     plan.Kind
	}{
		{"How many rows are overdue?", lines{Plan: "total", Point: []string{"overdue"}, Answer: "3 are overdue.", Short: "3"}, plan.Collection},
		{"How many rows are overdue?", lines{Rows: "many", Point: []string{"overdue"}, Answer: "3 are overdue.", Short: "3"}, plan.Collection},
		{"which documents speak of pallets", lines{Plan: "each", Answer: "40 pallets came.", Short: "40"}, plan.Collection},
		{"How many crates has xcd?", lines{Plan: "total", Rows: "many", Point: []string{"xcd"}, Answer: "xcd has 3.", Short: "3"}, plan.Fact},
		{"How many pallets came in all?", lines{Plan: "total", Point: []string{"pallets"}, Answer: "40 pallets came.", Short: "40"}, plan.Fact},
	} {
		if out := run(t, envtest.On(view, envtest.Saying(c.l)), c.question, normal); out.Kind != c.want || out.Best().Stands() != (c.want == plan.Fact) {
			t.Errorf("%s: %+v", c.question, out)
		}
	}
}

func TestATotalIsComputedOverEveryRowIfItsQueriesAgree(t *testing.T) {
	table := "customer,state,crates\n"
	for i := range 200 {
		table += fmt.Sprintf("x%d,%s,3\n", i, []string{"paid", "overdue"}[i%2])
	}
	view := envtest.Index(t, map[string]string{"bills.csv": table})
	const query = "SELECT SUM(crates) FROM t WHERE state = 'overdue'"
	var drawn atomic.Int32
	differing := envtest.Scripted(func(user, cue string) string {
		if strings.HasPrefix(user, "n (number):") {
			return fmt.Sprintf("%s AND n > %d", query, 2*drawn.Add(1)-2)
		}
		return lines{Plan: "total"}.At(user, cue)
	})
	for name, c := range map[string]struct {
		m      *envtest.Models
		stands bool
	}{
		"planned":        {envtest.Saying(lines{Plan: "total", Query: query}), true},
		"after a lookup": {envtest.Saying(lines{Rows: "many", Point: []string{"overdue"}, Answer: "9 are.", Short: "9", Query: query}), true},
		"after a miss":   {envtest.Saying(lines{Point: []string{"overdue"}, Answer: "777 are.", Short: "777", Query: query}), true},
		"checked":        {envtest.Saying(lines{Plan: "total", Query: query, Check: "No"}), false},
		"differing":      {differing, false},
	} {
		out := run(t, envtest.On(view, c.m), "overdue crates in all", normal)
		if out.Best().Stands() != c.stands || out.Kind != plan.Collection || out.Computation == nil || c.stands && (out.Guess != "300" || out.Computation.Rows != 100) {
			t.Errorf("%s: %s, %+v, %s", name, out.Guess, out.Computation, out.Best().Reason())
		}
	}
}

func TestTheProgramComparesTheValuesOfTwoSides(t *testing.T) {
	files := map[string]string{"a.txt": "The Mill opened in 1921.", "b.txt": "The Dock opened in 1858."}
	for year, stands := range map[string]bool{"1858": true, "1758": false} {
		m := byWords(map[string]lines{
			"Question: When did the Mill": {Point: []string{"Mill"}, Answer: "It opened in 1921.", Short: "1921"},
			"Question: When did the Dock": {Point: []string{"Dock"}, Answer: "It opened in " + year + ".", Short: year},
			"":                            {Plan: "compare", Wanted: "earlier", Sides: " Mill | When did the Mill open?\n- Dock | When did the Dock open?"},
		})
		_, out := ask(t, files, "Which opened first, the Mill or the Dock?", m)
		if best := out.Best(); out.Guess != "Dock" || best.Stands() != stands || best.Text != "Dock (Mill: 1921; Dock: "+year+")" || len(best.Rests) != 2 {
			t.Errorf("%s: %+v", year, out)
		}
	}
}

func TestEachSideOfAComparisonIsReadFromItsOwnDocument(t *testing.T) {
	files := map[string]string{"c.md": "# Hire\n\nDray hires the hall.\n\n## Notice\n\nThe notice for termination of the hire is 10 days, and such notice is written."}
	for party, days := range map[string]int{"Tolland Group": 60, "Brenna Foods": 30} {
		files[party+".md"] = fmt.Sprintf("# Hire\n\n%s hires the hall.\n\n## Ending\n\nTermination takes %d days.", party, days)
	}
	l := lines{Plan: "compare", Wanted: "both", Names: []string{"toll", "brenna"}, Point: []string{"days"}, Sides: " toll | notice for termination in toll\n- brenna | notice for termination in brenna"}
	_, out := ask(t, files, "compare notice for termination, toll and brenna", envtest.Saying(l))
	if want := []string{"toll: Termination takes 60 days.", "brenna: Termination takes 30 days."}; !slices.Equal(texts(out), want) {
		t.Errorf("%q", texts(out))
	}
}
