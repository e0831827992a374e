package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
)

func (a *app) evalCommand() *cobra.Command {
	var req bench.EvalRequest
	var how engine.AskRequest
	var pairs bool
	command := &cobra.Command{
		Use:   "eval QUESTIONS",
		Short: "Score answers to labelled questions, from the index",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			req.Questions, req.Options = args[0], a.engineOptions()
			req.Strategy, req.Effort, req.Scaling, req.Expand, req.Seed = how.Strategy, how.Effort, how.Scaling, how.Expand, how.Seed
			req.Effort, req.Budget = cmp.Or(req.Effort, req.Options.DefaultEffort()), how.Budget
			if req.N < 0 || req.Skip < 0 || req.Timeout < 0 {
				return usage("-n, --skip and --timeout cannot be negative")
			} else if pairs {
				return a.evalPairs(command.Context(), req)
			}
			return a.eval(command.Context(), req)
		},
	}
	f := command.Flags()
	f.IntVarP(&req.N, "count", "n", 0, "how many questions (default all)")
	f.IntVar(&req.Skip, "skip", 0, "leave out this many questions at the start")
	f.StringSliceVar(&req.Types, "types", nil, "ask only the questions of these `types`")
	f.StringVar(&req.Right, "right", "", "the `rule` for a right answer: f1, label, words or characters (default f1, or the public set's own)")
	f.Func("shard", "answer only share `I/N` of the questions, for gloss report to merge", func(s string) (err error) {
		req.Shard, err = bench.ParseShard(s)
		return err
	})
	f.IntVar(&a.options.Parallel, "parallel", 1, "ask this many questions at once: the run is shorter, and each answer slower")
	f.DurationVar(&req.Timeout, "timeout", 30*time.Minute, "count a question as wrong after this long; 0 is no limit")
	f.StringVarP(&req.Dir, "output", "o", "", "keep a line for each question in this `folder`, and resume from it")
	f.StringSliceVar(&req.Without, "without", nil, "leave out these `stages`: shortlist, links, prune, expand, rerank, note, judge, rewrite")
	f.StringVar(&a.options.Replies, "replies", "", "keep the models' replies in this `folder`, so that a later run pays only for the steps that changed")
	f.BoolVar(&req.NoReuse, "no-reuse", false, "compute every prompt whole, to measure what the shared cache saves")
	f.BoolVar(&req.Retrieval, "retrieval", false, "score only the ranking of passages: that of gloss, or of verbal-r3's reranker")
	f.StringVar(&req.Mode, "mode", "", "with --retrieval, rank as search does: keyword, vector or hybrid")
	f.BoolVar(&req.Rerank, "rerank", false, "with --retrieval, rank as search --rerank does")
	f.BoolVar(&req.OwnContext, "own-context", false, "let each question see only the records or files of its context_ids")
	f.BoolVar(&pairs, "verify", false, "score verify on a file of premises, hypotheses and labels")
	a.strategyFlags(command, &how, "gloss, naive, search-r1, verbal-r3, evinote, closed-book or oracle")
	return command
}

func (a *app) eval(ctx context.Context, req bench.EvalRequest) error {
	switch searches := req.Mode != "" || req.Rerank; {
	case searches && (!req.Retrieval || req.Strategy != "gloss"):
		return usage("--mode and --rerank go with --retrieval, and with no strategy")
	case !slices.Contains([]string{"", "keyword", "vector", "hybrid"}, req.Mode):
		return usage("unknown mode %q: use keyword, vector or hybrid", req.Mode)
	case req.Retrieval && req.Strategy != "gloss" && req.Strategy != "verbal-r3":
		return usage("--retrieval ranks as gloss or as verbal-r3 does; for plain search, use --mode hybrid")
	case req.Options.Retriever != "" && (req.OwnContext || req.Strategy == "oracle"):
		return usage("--own-context and the oracle need an index, so they do not go with --retriever")
	}
	if err := req.Ask("any").Validate(); err != nil {
		return err
	}
	var failure string
	req.OnEvent = a.progress.quietEvent
	req.OnResult = func(r bench.Result, done, total int) {
		failure = cmp.Or(failure, r.Error)
		a.progress.say("%d/%d %s", done, total, resultLine(r))
	}
	summary, err := bench.Eval(ctx, req)
	if err == nil {
		err = a.print(summary, func(p *page) { p.summary(summary) })
	}
	if err == nil && summary.N > 0 && summary.Failed == summary.N {
		return fmt.Errorf("every question failed; the first: %s", failure)
	}
	return err
}

func (a *app) evalPairs(ctx context.Context, req bench.EvalRequest) error {
	if req.Retrieval || req.OwnContext {
		return usage("--verify takes only -n, --skip, -o and --replies")
	}
	s, err := bench.EvalPairs(ctx, bench.PairsRequest{Pairs: req.Questions, Skip: req.Skip, N: req.N, Dir: req.Dir, Options: req.Options, OnEvent: a.progress.event})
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
		{"answerable, supported", s.AnswerableSupported},
		{"facts covered", s.FactsCovered}, {"false refusals", s.FalseRefusals},
		{"recall@5", s.RecallAt5}, {"nDCG@10", s.NDCGAt10},
		{"evidence quality", s.EvidenceQuality}, {"total reward", s.Reward}, {"seconds per answer", &s.Seconds},
	} {
		if figure.value != nil {
			rows = append(rows, fmt.Sprintf("%s\t%.3f", figure.name, *figure.value))
		}
	}
	if i := s.SupportedRightInterval; i != nil {
		rows = append(rows, fmt.Sprintf("right when supported\t%.3f (%.2f to %.2f)", *s.SupportedRight, i[0], i[1]))
	}
	if i := s.AnsweredInterval; i != nil {
		rows = append(rows, fmt.Sprintf("answered rightly\t%.3f (%.2f to %.2f)", *s.Answered, i[0], i[1]))
	}
	if s.RerankerCalls > 0 {
		rows = append(rows, fmt.Sprintf("reranker calls\t%.1f", s.RerankerCalls))
	}
	if s.Failed > 0 {
		rows = append(rows, fmt.Sprint("failed, and counted wrong\t", s.Failed))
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
