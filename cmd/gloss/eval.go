package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
)

func (a *app) evalCommand() *cobra.Command {
	var req bench.EvalRequest
	var pairs bool
	command := &cobra.Command{
		Use:   "eval QUESTIONS.jsonl",
		Short: "Score answers to labelled questions, from the index",
		Args:  cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			req.Questions, req.Parallel = args[0], a.options.Parallel
			if req.N < 0 || req.Skip < 0 {
				return usage("-n and --skip cannot be negative")
			} else if pairs {
				return a.evalPairs(ctx, req)
			}
			return a.eval(ctx, e, req)
		}),
	}
	f := command.Flags()
	f.IntVarP(&req.N, "count", "n", 0, "how many questions (default all)")
	f.IntVar(&req.Skip, "skip", 0, "leave out this many questions at the start")
	f.IntVar(&a.options.Parallel, "parallel", 1, "ask this many questions at once: the run is shorter, and each answer slower")
	f.StringVarP(&req.Dir, "output", "o", "", "keep a line for each question in this `folder`, and resume from it")
	f.BoolVar(&req.Retrieval, "retrieval", false, "score only the ranking of passages that ask would read")
	f.StringVar(&req.Mode, "mode", "", "with --retrieval, rank as search does: keyword, vector or hybrid")
	f.BoolVar(&req.Rerank, "rerank", false, "with --retrieval, rank as search --rerank does")
	f.BoolVar(&req.OwnContext, "own-context", false, "let each question see only the documents of its context_ids")
	f.BoolVar(&pairs, "verify", false, "score verify on a file of premises, hypotheses and labels")
	strategyFlags(command, &req.Strategy, &req.Effort)
	expandFlag(command, &req.Expand)
	return command
}

func (a *app) eval(ctx context.Context, e *engine.Engine, req bench.EvalRequest) error {
	switch {
	case !req.Retrieval && (req.Mode != "" || req.Rerank):
		return usage("--mode and --rerank go with --retrieval")
	case !slices.Contains([]string{"", "keyword", "vector", "hybrid"}, req.Mode):
		return usage("unknown mode %q: use keyword, vector or hybrid", req.Mode)
	}
	if err := (engine.AskRequest{Question: "any", Strategy: req.Strategy, Effort: req.Effort, Expand: req.Expand}).Validate(); err != nil {
		return err
	}
	o := a.options
	req.Engine = map[string]string{
		"index": cmp.Or(o.Index, os.Getenv("GLOSS_INDEX")), "profile": o.Profile, "generator": o.Generator, "reranker": o.Reranker,
		"embedder": o.Embedder, "cross-encoder": o.CrossEncoder, "judge": o.Judge,
	}
	req.OnEvent = a.progress.quietEvent
	req.OnResult = func(r bench.Result, done, total int) {
		a.progress.say("%d/%d %s", done, total, resultLine(r))
	}
	summary, err := bench.Eval(ctx, e, req)
	if err != nil {
		return err
	}
	return a.print(summary, func(p *page) { p.summary(summary) })
}

func (a *app) evalPairs(ctx context.Context, req bench.EvalRequest) error {
	if req.Dir != "" || req.Retrieval || req.OwnContext {
		return usage("--verify takes only -n and --skip")
	}
	s, err := bench.EvalPairs(ctx, bench.PairsRequest{Pairs: req.Questions, Skip: req.Skip, N: req.N, Options: a.options, OnEvent: a.progress.event})
	if err != nil {
		return err
	}
	rows := []string{fmt.Sprint("pairs\t", s.N), fmt.Sprintf("balanced accuracy\t%s ± %s", score(s.BalancedAccuracy), score(s.Margin))}
	for _, label := range slices.Sorted(maps.Keys(s.Accepted)) {
		rows = append(rows, fmt.Sprintf("accepted, of %s\t%.2f", label, s.Accepted[label]))
	}
	return a.print(s, func(p *page) { p.table(rows...) })
}

func resultLine(r bench.Result) string {
	line := fmt.Sprintf("%s  recall@5 %s  %.1f s  ", r.ID, score(r.RecallAt5), r.Seconds)
	if r.Answer != nil {
		line += fmt.Sprintf("F1 %s  %s: %s", score(r.F1), r.Answer.Verdict, excerpt(r.Answer.Guess, 60))
	}
	return line + r.Error
}

func (p *page) summary(s *bench.Summary) {
	rows := []string{fmt.Sprint("questions\t", s.N)}
	for _, figure := range []struct {
		name  string
		value *float64
	}{
		{"exact match", s.EM}, {"F1", s.F1}, {"F1, 95% margin", s.F1Margin}, {"supported", s.Supported},
		{"right when supported", s.SupportedRight}, {"answerable, supported", s.AnswerableSupported},
		{"facts covered", s.FactsCovered}, {"false refusals", s.FalseRefusals},
		{"recall@5", s.RecallAt5}, {"nDCG@10", s.NDCGAt10}, {"seconds per answer", &s.Seconds},
	} {
		if figure.value != nil {
			rows = append(rows, fmt.Sprintf("%s\t%.3f", figure.name, *figure.value))
		}
	}
	if s.Failed > 0 {
		rows = append(rows, fmt.Sprint("refused as malformed\t", s.Failed))
	}
	p.table(rows...)
	if len(s.Stages) > 0 {
		p.line("")
		p.stages(s)
	}
}

func (p *page) stages(s *bench.Summary) {
	rows := []string{"per answer\tseconds\tread\treused\twritten\tFLOPs"}
	for _, m := range s.Stages {
		rows = append(rows, fmt.Sprintf("%s\t%.2f\t%.0f\t%.0f\t%.0f\t%s", m.Name, m.Seconds, m.Read, m.Reused, m.Written, flops(m.FLOPs)))
	}
	p.table(append(rows, fmt.Sprintf("total\t%.2f\t\t\t\t%s", s.Seconds, flops(s.FLOPs)))...)
}
