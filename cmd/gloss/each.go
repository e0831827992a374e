package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gloss/gloss/cmd/gloss/internal/answers"
	"github.com/gloss/gloss/engine"
)

// typicalAnswer is the estimate until some documents have been timed.
const typicalAnswer = 10 * time.Second

type eachResult struct {
	File      string `json:"file"`
	Documents int    `json:"documents"`
	// Verdicts counts the documents by verdict, and Unread the files that were not read whole.
	Verdicts map[string]int `json:"verdicts"`
	Unread   int            `json:"unread"`
}

// askEach puts the question to each document in scope that the CSV file has no current row for.
func (a *app) askEach(ctx context.Context, e *engine.Engine, o askOptions) error {
	status, err := e.Status(ctx, engine.StatusRequest{Scope: o.Scope})
	if err != nil {
		return err
	}
	list, err := e.List(ctx, engine.ListRequest{Scope: o.Scope})
	if err != nil {
		return err
	}
	if len(list.Documents) == 0 {
		return fmt.Errorf("no indexed document is in scope; `gloss add PATH` adds some, and `gloss status` lists them")
	}
	result := eachResult{File: cmp.Or(o.output, fmt.Sprintf("answers-%.4x.csv", sha256.Sum256([]byte(o.Question)))), Documents: len(list.Documents), Verdicts: map[string]int{}}
	sheet, err := answers.Open(result.File, o.Question)
	if err != nil {
		return err
	}
	defer sheet.Close()

	waiting := slices.DeleteFunc(slices.Clone(list.Documents), func(d engine.Entry) bool { return sheet.Verdict(d.Path, d.ID, d.Rev) != "" })
	a.progress.say("%d of %s to ask, into %s: about %v on two cores. Ctrl-C loses nothing, and the same command goes on.",
		len(waiting), plural(len(list.Documents), "document"), result.File, time.Duration(len(waiting))*typicalAnswer)
	began := time.Now()
	for i, d := range waiting {
		o.Scope, o.OnEvent = d.Scope(), a.progress.quietEvent
		answer, err := e.Ask(ctx, o.AskRequest)
		if err != nil {
			return fmt.Errorf("%s: %w", d.Path, err)
		}
		if err := sheet.Put(rowOf(d, answer)); err != nil {
			return err
		}
		left := time.Since(began) / time.Duration(i+1) * time.Duration(len(waiting)-i-1)
		a.progress.say("%d/%d %s: %s; about %v left", i+1, len(waiting), strings.TrimSpace(shortPath(d.Path)+" "+d.ID), answer.Verdict, left.Round(time.Second))
	}
	var unread []answers.Row
	for _, f := range status.Files {
		if len(f.Problems) > 0 {
			unread = append(unread, answers.Row{File: f.Path, Answer: f.Problems[0].Cause})
		}
	}
	if err := sheet.SetUnread(unread); err != nil {
		return err
	}
	for _, d := range list.Documents {
		result.Verdicts[sheet.Verdict(d.Path, d.ID, d.Rev)]++
	}
	result.Unread = len(unread)
	if err := a.print(result, func(p *page) {
		p.line("%s: %s, %d with a supported answer, %d not found, which does not mean absent; %s not read whole.", result.File, plural(result.Documents, "document"),
			result.Verdicts[string(engine.Supported)], result.Verdicts[string(engine.NotFound)], plural(result.Unread, "file"))
	}); err != nil || len(unread) == 0 {
		return err
	}
	return errUnread
}

func rowOf(d engine.Entry, a *engine.Answer) answers.Row {
	var quotes, places []string
	if slices.ContainsFunc(a.Sentences, func(s engine.Sentence) bool {
		return strings.HasPrefix(s.Basis, "absent") && s.Verdict == engine.Supported
	}) {
		places = append(places, fmt.Sprintf("%d of %d passages were read", a.Coverage.PassagesRead, a.Coverage.Passages))
	}
	for _, c := range a.Citations {
		if c.Relation != "" {
			c.Place += " (" + c.Relation + ")"
		}
		if quotes = append(quotes, c.Quote); c.Stale {
			c.Place += " (stale)"
		}
		places = append(places, c.Place)
	}
	return answers.Row{File: d.Path, ID: d.ID, Rev: d.Rev, Answer: a.Answer, Verdict: string(a.Verdict), Quote: strings.Join(quotes, "\n"), Place: strings.Join(places, "\n")}
}
