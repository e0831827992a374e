package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

type askOptions struct {
	engine.AskRequest
	from          engine.AddRequest
	explain, each bool
	output        string
}

func (a *app) askCommand() *cobra.Command {
	var o askOptions
	command := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Answer a question, with quotes and a verdict",
		RunE: func(command *cobra.Command, words []string) error {
			o.Question, o.Annotate, o.OnEvent = strings.Join(words, " "), o.explain, a.progress.event
			return a.ask(command.Context(), o)
		},
	}
	f := command.Flags()
	f.StringArrayVar(&o.from.Paths, "from", nil, "answer from this file or folder, with no earlier add (may be repeated)")
	readingFlags(command, &o.from, "with --from, ")
	f.BoolVar(&o.explain, "explain", false, "show the annotations, notes, backend and cost")
	f.BoolVar(&o.each, "each", false, "put the question to every document in scope, and write a row for each to a CSV file")
	f.StringVarP(&o.output, "output", "o", "", "with --each, the CSV `file` to write or go on with (default answers-HASH.csv)")
	a.strategyFlags(command, &o.AskRequest, "gloss; or, unchecked, naive, search-r1, verbal-r3 or evinote")
	scopeFlags(command, &o.Scope)
	return command
}

func (a *app) strategyFlags(command *cobra.Command, r *engine.AskRequest, strategies string) {
	f := command.Flags()
	f.StringVar(&r.Strategy, "strategy", "gloss", strategies)
	effortFlag(command, r)
	budgetFlag(command, r)
	f.StringVar(&r.Scaling, "scaling", "guided", "how deep spends its five answers: guided by relevance, merged queries, or a plain vote")
	f.Uint32Var(&r.Seed, "seed", 0, "decides what deep samples")
	f.StringVar(&r.Expand, "expand", "auto", "search with further queries: subquestions, fusion, hyde, none, or auto when the evidence is thin")
	f.StringVar(&a.options.Retriever, "retriever", "", "search the Search-R1 retrieval server at this `URL`, in place of the index")
}

func effortFlag(command *cobra.Command, r *engine.AskRequest) {
	command.Flags().StringVar(&r.Effort, "effort", "", "fast, normal or deep (default normal, or fast with the profile edge)")
}

func budgetFlag(command *cobra.Command, r *engine.AskRequest) {
	command.Flags().DurationVar(&r.Budget, "budget", 0, "fit the work to this `time`, such as 20s; when it runs out, give the best quotes, unchecked")
}

// checkStrategy refuses an unknown strategy or effort before a long run starts.
func checkStrategy(strategy, effort string) error {
	return engine.AskRequest{Question: "any", Strategy: strategy, Effort: effort}.Validate()
}

func (a *app) ask(ctx context.Context, o askOptions) (err error) {
	if err := o.Validate(); err != nil {
		return err
	}
	if o.each && o.explain || !o.each && o.output != "" {
		return usage("-o goes with --each, and --explain does not")
	}
	if o.Strategy == "closed-book" || o.Strategy == "oracle" {
		return usage("the strategy %s is only for `gloss eval`", o.Strategy)
	}
	if a.options.Retriever != "" && (o.each || len(o.from.Paths) > 0) {
		return usage("--from and --each need an index, so they do not go with --retriever")
	}
	if len(o.from.Paths) > 0 {
		if a.options.Index, err = engine.CachedIndex(o.from.Paths, o.from.Exclude); err != nil {
			return err
		}
	}
	e, err := a.open(ctx)
	if err != nil {
		return err
	}
	defer e.Close()

	var unread error
	if len(o.from.Paths) > 0 {
		if err := e.CheckMemory(); err != nil {
			return err
		}
		o.from.Reembed, o.from.OnEvent = models.Encoders, o.OnEvent
		added, err := e.Add(ctx, o.from)
		if err != nil {
			return err
		}
		const listed = 10 // they would be listed again with every question
		unread = a.reportSkipped(added.Skipped[:min(listed, len(added.Skipped))])
		if more := len(added.Skipped) - listed; more > 0 {
			a.progress.say("Not read: %d more; `gloss add` names them all.", more)
		}
		if added.Added+added.Updated+added.Moved+added.Unchanged == 0 {
			return fmt.Errorf("no document could be read from %s", strings.Join(o.from.Paths, ", "))
		}
	}
	if o.each {
		return cmp.Or(a.askEach(ctx, e, o), unread)
	}
	if a.options.Profile == "edge" && !a.json {
		o.OnEvent = a.quotesFirst()
	}
	answer, err := e.Ask(ctx, o.AskRequest)
	if err != nil {
		return err
	}
	return cmp.Or(a.printAnswer(answer, o.explain), unread)
}
