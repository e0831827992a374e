package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

// withDefault adds files, and returns a function that asks the default models.
func withDefault(t *testing.T, files map[string]string) (*user, func(string) engine.Answer) {
	realtest.NeedLong(t)
	u := newUser(t)
	u.run(exitDone, "add", u.folder(files))
	return u, func(question string) (a engine.Answer) {
		u.json(&a, "ask", question, "--profile", "default")
		u.cutFromTheSource(a.Citations)
		return a
	}
}

// cited names the files of an answer's citations, but for a refusal's near miss.
func cited(a engine.Answer) string {
	var files []string
	for _, c := range a.Citations {
		if c.Relation != "nearest" {
			files = append(files, filepath.Base(c.Path))
		}
	}
	slices.Sort(files)
	return strings.Join(slices.Compact(files), " ")
}

func TestLongACountOfAFragmentIsNoAnswer(t *testing.T) {
	table := "invoice,customer,amount,status\n"
	for i := range 200 {
		table += fmt.Sprintf("%d,Customer %d,%d,%s\n", 5000+i, i%37, 100+7*i, []string{"paid", "overdue", "paid"}[i%3])
	}
	u, ask := withDefault(t, map[string]string{"invoices.csv": table})
	a := ask("How many rows are overdue?")
	if u.wants(a.Text, "no count"); a.Answer != "" {
		t.Errorf("%s: %s", a.Verdict, a.Text)
	}
}

func TestLongContractsFromOneTemplate(t *testing.T) {
	first := strings.Fields("Anna Boris Carl Dora Emil Fay Gus Hana Ivan Jill Karl Lena Mona Nils Olga Piet Rosa Sven Tess Ulla")
	last := strings.Fields("Ames Birch Cole Dunn Eady Finch Gale Hale Innes Judd")
	files := map[string]string{}
	for i := range 200 {
		files[fmt.Sprintf("%03d.txt", i)] = fmt.Sprintf("Tenancy agreement between Ashgrove Estates (the Landlord) and %s %s (the Tenant)\n\n"+
			"1. RENT\n\nThe Tenant shall pay £%d a month, on the first day of each month.\n\n"+
			"2. NOTICE\n\nThe Tenant may end this agreement by giving %d days' notice in writing.\n\n"+
			"3. REPAIRS\n\nThe Landlord keeps the roof and the drains in repair.\n", first[i/10], last[i%10], 800+5*i, 30+i%3*30)
	}
	files["037.txt"] += "\nAMENDMENT 1\n\nFrom 1 June 2025 the rent under clause 1 is £1,333 a month.\n"
	u, ask := withDefault(t, files)
	if a := ask("How much notice must Tess Cole give?"); !strings.Contains(a.Answer, "90") || cited(a) != "182.txt" {
		t.Errorf("%s from %s", a.Text, cited(a))
	}
	a := ask("What rent does Dora Hale pay?")
	if u.wants(fmt.Sprint(a.Citations), "£985", "£1,333"); cited(a) != "037.txt" || a.Verdict != engine.Supported {
		t.Errorf("%s from %s", a.Text, cited(a))
	}
	if a := ask("What is the rent?"); a.Answer != "" || a.Candidates != 200 || len(a.Citations) != 10 {
		t.Errorf("%s from %s", a.Text, cited(a))
	}
}

func TestLongStepsExceptionsAndDisagreements(t *testing.T) {
	steps := []string{"Drain the housing through the lower plug", "Undo the four bolts of the cover", "Lift off the cover", "Pull the old seal from the shaft",
		"Clean the seat with a soft cloth", "Wet the new seal with water", "Press the new seal home", "Tighten the bolts to 25 Nm"}
	manual := "# Pump\n\n## Replacing the seal\n\nWARNING: isolate the power first.\n\n"
	for i, step := range steps {
		manual += fmt.Sprintf("%d. %s, and check your work against the drawing on the label before you go any further with the job.\n", i+1, step)
		if i == 3 {
			manual += "\n\f\n"
		}
	}
	u, ask := withDefault(t, map[string]string{
		"pump.md":  manual,
		"lease.md": "# Lease\n\n## Repairs\n\n4.1 The Tenant pays for repairs to the fence, except as in 9.2.\n\n## Weather\n\n9.1 Pipes must be lagged.\n\n9.2 Damage by storms is the Landlord's cost.\n",
		"rules.md": "# Site rules\n\nThe main gate is locked at 18:00.", "memo.md": "# Memo\n\nThe main gate is locked at 20:00.",
	})
	rest := ask("How do I replace the seal?").Text
	for _, part := range append([]string{"WARNING"}, steps...) {
		u.wants(rest, part)
		_, rest, _ = strings.Cut(rest, part)
	}
	u.wants(fmt.Sprint(ask("Who pays for repairs to the fence?").Citations), "except as in 9.2", "Damage by storms")
	if a := ask("When is the main gate locked?"); cited(a) != "memo.md rules.md" {
		t.Errorf("%s from %s", a.Text, cited(a))
	}
}

func TestLongEverydayDocuments(t *testing.T) {
	u, ask := withDefault(t, map[string]string{
		"lift.md":  "# Goods lift\n\nThe goods lift is cleaned by Orbis Services every March.\n\nOrbis Services is a small firm in Leeds.",
		"hire.md":  "# Equipment hire\n\n| Item | Daily rate | Deposit |\n|---|---|---|\n| Ladder | £8 | None |\n| Sander | £20 | £60 |\n\n## Limits\n\nNo equipment is hired to anyone under eighteen.",
		"shop.txt": "Shop notice\n\nThe till is cashed up at 16:30.", "rota.txt": "Rota\n\nThe till is cashed up at 18:15.",
		"towns.csv": "Town,Visitors (thousands)\nSkarn,42.5\nMerrow,18\n", "tanks.md": "# Tanks\n\nThe Alder tank holds 900 litres for a week or more.\n\nThe Birch tank holds 2,400 litres for a week or more.",
		"果园.md": "# 果园\n\n果园共有三百五十棵梨树。",
	})
	for question, want := range map[string]string{
		"Which company manufactured the goods lift?": "", "deposit on a ladder": "none", "can my 15 year old hire a sander": "no",
		"How many visitors does Skarn get?": "42", "Which tank holds more for at least a week, Alder or Birch?": "birch",
	} {
		if a := ask(question); !strings.Contains(strings.ToLower(a.Answer), want) || (want == "") != (a.Verdict == engine.NotFound) || strings.Contains(a.Text, "no count") {
			t.Errorf("%s: %s", question, a.Text)
		}
	}
	u.wants(ask("when is the till cashed up").Text, "16:30", "18:15", "conflict")

	var result engine.VerifyResult
	u.stdin = "Orbis Services built the goods lift.\n\n果园共有五百棵梨树。\n\nThe goods lift is cleaned in March."
	u.json(&result, "verify", "-", "--profile", "default")
	if s := result.Sentences; s[0].Verdict == engine.Supported || s[1].Verdict != engine.Contradicted || s[2].Verdict != engine.Supported {
		t.Errorf("%+v", s)
	}
}
