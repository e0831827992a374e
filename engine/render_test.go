package engine

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/answer"
	"github.com/gloss/gloss/engine/internal/envtest"
)

func TestWhatAPersonReads(t *testing.T) {
	files := map[string]string{"lift.md": "# Lift\n\nTolland cleans the lift. Dogs may not ride in it.", "tea.md": envtest.Nursery["tea.md"]}
	view, alone := envtest.Index(t, files), envtest.Index(t, map[string]string{"lift.md": files["lift.md"]})
	type lines = envtest.Lines
	for _, c := range []struct {
		question    string
		l           lines
		verdict     Verdict
		answer      string
		text, lacks string
	}{
		{"Who cleans the lift?", lines{Answer: "Tolland cleans the lift.", Short: "Tolland"}, Supported, "Tolland", "Tolland cleans the lift. [1]", "\n"},
		{"Who cleans the lift?", lines{Answer: "Tolland, a fraudulent Belgian firm.", Short: "Tolland"}, Supported, "Tolland", "Tolland [1]", "Belgian"},
		{"dog in lift ok", lines{Point: []string{"Dogs"}, Answer: "Dogs may not ride in it.", Short: "no"}, Supported, "no", "No. Dogs may not ride in it. [1]", "\n"},
		{
			"Who built the lift?", lines{Answer: "Tolland built the lift.", Short: "Tolland", Check: "No"}, NotFound, "",
			"\nThe nearest is [1]. It was not enough, because the source, read alone, does not say so.\nUnconfirmed draft, not an answer: “Tolland built the lift.”", "%!",
		},
		{"Who built the lift?", lines{Answer: "Otis built it.", Short: "Otis", Check: "No"}, NotFound, "", "The nearest is [1]", "Otis"},
		{"茶苗卖到哪里？", lines{Answer: "卖到安溪。", Short: "安溪", Check: "No"}, NotFound, "", "因为单看原文得不出这个答案。\n未经确认的草稿，不是答案：“卖到安溪。”", "%!"},
		{"lift", lines{Plan: "keywords"}, Unchecked, "", "These passages match", "["},
		{"which lifts are cleaned", lines{Plan: "each"}, NotFound, "", "could not be computed, so this is no count or full list.\nGloss read 1 of", "draft"},
		{"Must the lift be insured?", lines{Plan: "clause", Nothing: true, Answer: "It must.", Short: "yes", Check: "No"}, Supported, "no such clause", "has no such clause.\nGloss searched all of it, and read the likeliest sentences, from 1 of its 1", "["},
	} {
		e := envtest.On(view, envtest.Saying(c.l))
		if c.l.Plan == "clause" {
			e.View = alone
		}
		out, err := answer.Ask(t.Context(), e, c.question, answer.Options{Effort: answer.Normal})
		if err != nil {
			t.Fatal(err)
		}
		a := &Answer{Question: c.question}
		a.Coverage.PassagesRead, a.Coverage.DocumentsRead = e.Trace.Coverage()
		if a.render(t.Context(), e.View, out); a.Verdict != c.verdict || a.Answer != c.answer || !strings.Contains(a.Text, c.text) || strings.Contains(a.Text, c.lacks) {
			t.Errorf("%s: %s %q:\n%s", c.question, a.Verdict, a.Answer, a.Text)
		}
		for _, quote := range a.Citations {
			if (quote.Relation == relationNearest) != (a.Verdict == NotFound) {
				t.Errorf("%s: %s cites %+v", c.question, a.Verdict, quote)
			}
		}
	}
}

func TestAComputedAnswerShowsItsWork(t *testing.T) {
	view := envtest.Index(t, map[string]string{"costs.csv": "Day,Goods,Cost ($)\n03/04/2026,Oil,10.50\n05/04/2026,Oil,2\n06/04/2026,Oil,soon\n07/04/2026,Tea,4\n"})
	const sum, work = "SELECT SUM(cost) FROM t WHERE goods = 'Oil'", "\nComputed: the sum of Cost ($), where Goods is “Oil”; in costs.csv. Rows used: 2.\nRows that were left out, because a cell could not be read: 1. [2]"
	for want, l := range map[string]envtest.Lines{
		"$12.50 [1]" + work: {Query: sum},
		"A result was computed, but is no answer, because what was computed may not be what was asked.\nUnconfirmed draft, not an answer: “$12.50” [1]" + work: {Query: sum, Check: "No"},
		"That cannot be computed from “Day”: 03/04/2026 may have its day or its month first.":                                                                  {Query: sum + " AND day > '2026-04'"},
	} {
		l.Plan = "total"
		out, err := answer.Ask(t.Context(), envtest.On(view, envtest.Saying(l)), "oil in all", answer.Options{Effort: answer.Normal})
		a := &Answer{Question: "oil in all"}
		if a.render(t.Context(), view, out); err != nil || a.Text != want || (a.Answer != "") != strings.HasPrefix(want, "$") {
			t.Errorf("got %q, %v:\n%s", a.Answer, err, a.Text)
		}
	}
}
