package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine"
)

func (a *app) printAnswer(answer *engine.Answer, explain bool) error {
	if a.progress.terminal {
		a.progress.say("")
	}
	return a.print(answer, func(p *page) {
		if p.answer(answer); explain {
			p.explain(answer)
		}
	})
}

// quotesFirst returns a listener that prints the likeliest passages as soon as they are
// known, for a machine on which the answer is a long wait.
func (a *app) quotesFirst() func(engine.Event) {
	printed := false
	return func(e engine.Event) {
		if a.progress.quietEvent(e); printed || e.Step == nil || len(e.Step.Passages) == 0 {
			return
		}
		printed = true
		a.print(nil, func(p *page) {
			p.line("Likeliest passages, while the answer is written:")
			for _, passage := range e.Step.Passages[:min(2, len(e.Step.Passages))] {
				p.quote("- ", passage.Source, passage.Text)
			}
			p.line("")
		})
	}
}

// answer writes the answer, its verdict and its quotes, or a refusal and the near
// misses.
func (p *page) answer(a *engine.Answer) {
	if a.Rewrite != "" {
		p.line("Asked as: %s\n", a.Rewrite)
	}
	p.line("%s\n", a.Text)
	if a.Verdict == engine.Supported {
		p.line("Verdict: supported (%s)", score(a.Support))
	} else {
		p.line("Verdict: %s", strings.ReplaceAll(string(a.Verdict), "_", " "))
	}
	for i, c := range a.Citations {
		if c.Relation == "" && a.Verdict == engine.Supported && a.Sentences[0].Basis == "verbatim" && strings.Contains(a.Text, c.Quote) {
			c.Quote = "" // it is the answer
		}
		p.quote(fmt.Sprintf("[%d] ", i+1), c.Source, c.Quote)
	}
	if len(a.Citations) > 0 || len(a.Steps) == 0 {
		return
	}
	const nearMisses = 3
	heading, passages := "Passages read:", a.Steps[0].Passages
	if a.Answer == "" {
		heading, passages = "Nearest passages:", passages[:min(nearMisses, len(passages))]
	}
	p.line("%s", heading)
	for _, passage := range passages {
		p.quote("- ", passage.Source, excerpt(passage.Text, 110))
	}
}

// checks names those that ran on each sentence, and says how they were weighed.
func (p *page) checks(a *engine.Answer) {
	for _, s := range a.Sentences {
		var results []string
		for _, name := range slices.Sorted(maps.Keys(s.Checks)) {
			results = append(results, fmt.Sprintf("%s %.2f", strings.ReplaceAll(name, "_", " "), s.Checks[name]))
		}
		p.line("\nChecks of “%s”: %s", excerpt(s.Text, 50), cmp.Or(strings.Join(results, ", "), "none"))
	}
	if c := a.Calibration; c != nil && c.Answers > 0 {
		p.line("Support is calibrated for %s and %s, on %d answers.", c.Generator, c.Judge, c.Answers)
	} else if c != nil {
		p.line("Support is not calibrated here; `gloss calibrate` fits it for other models' short answers.")
	}
}

// explain writes how an answer came about, and what it cost.
func (p *page) explain(a *engine.Answer) {
	for i, step := range a.Steps {
		p.line("\nRound %d: %s", i+1, step.Query)
		for _, query := range step.Expansions {
			p.line("Also searched: %s", query)
		}
		for _, passage := range step.Passages {
			if passage.Number > 0 {
				p.line("[%d] %s", passage.Number, where(passage.Source))
			} else {
				p.line("[-] %s", where(passage.Source))
			}
			if passage.Score != nil {
				p.line("    score %.1f of 5  %s", *passage.Score, passage.Annotation)
			}
		}
		if step.Dropped > 0 {
			p.line("%s did not fit in the model's context.", plural(step.Dropped, "more passage"))
		}
		if step.Note != "" {
			p.line("Note:\n%s", step.Note)
		}
	}
	if a.Transcript != "" {
		p.line("\nTranscript:\n%s", a.Transcript)
	}
	for _, answer := range slices.Sorted(maps.Keys(a.Votes)) {
		p.line("%s for “%s”.", plural(a.Votes[answer], "vote"), excerpt(answer, 60))
	}
	for _, s := range a.Sentences {
		if s.Verdict != engine.Supported && s.Verdict != engine.Unchecked {
			p.line("")
			p.sentence(s)
		}
	}
	p.checks(a)
	if a.Model != "" {
		p.line("\nModel: %s on %s", a.Model, a.Backend)
	}
	rows := []string{"stage\tseconds\tread\treused\twritten\tFLOPs"}
	for _, s := range a.Cost.Stages {
		rows = append(rows, fmt.Sprintf("%s\t%.2f\t%d\t%d\t%d\t%s", s.Name, s.Seconds, s.Read, s.Reused, s.Written, flops(s.FLOPs)))
	}
	p.table(append(rows, fmt.Sprintf("total\t%.2f\t\t\t\t%s", a.Cost.Seconds, flops(a.Cost.FLOPs)))...)
}
