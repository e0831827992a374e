package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

type benchOptions struct {
	questions           string
	strategies, efforts []string
	peer                string
	runs, n, unshared   int
}

type benchResult struct {
	*bench.Speed
	Answers []bench.Standing `json:"answers,omitempty"`
}

func (a *app) benchCommand() *cobra.Command {
	var o benchOptions
	command := &cobra.Command{
		Use:   "bench [QUESTIONS.jsonl]",
		Short: "Measure each model's speed and, with questions, the cost of an answer",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if len(args) > 0 {
				o.questions = args[0]
			}
			return a.bench(ctx, e, o)
		}),
	}
	f := command.Flags()
	f.StringSliceVar(&o.strategies, "strategy", []string{"naive", "gloss"}, "the strategies to compare")
	f.StringSliceVar(&o.efforts, "effort", []string{"fast", "normal"}, "the efforts of the gloss strategy to compare")
	f.StringVar(&o.peer, "peer", "", "also measure this `URL#MODEL`, and the naive strategy served by it")
	f.IntVar(&o.runs, "runs", 3, "how often to measure each model")
	f.IntVarP(&o.n, "count", "n", 0, "how many questions (default all)")
	f.IntVar(&o.unshared, "no-reuse", 1, "how many of the questions to answer without cache reuse too, which is many times slower")
	return command
}

func (a *app) bench(ctx context.Context, e *engine.Engine, o benchOptions) error {
	if o.runs < 1 || o.n < 0 || o.unshared < 0 {
		return usage("--runs must be 1 or more, and -n and --no-reuse cannot be negative")
	}
	if o.peer != "" && !models.Served(o.peer) {
		return usage("name the peer as http://HOST/v1#MODEL")
	}
	var result benchResult
	var err error
	if o.questions != "" {
		if result.Answers, err = a.benchAnswers(ctx, e, o); err != nil {
			return err
		}
	}
	e.Close() // each model's memory is measured with no other loaded
	config, err := a.modelConfig()
	if err != nil {
		return err
	}
	result.Speed, err = bench.MeasureSpeed(models.WithProgress(ctx, a.progress.modelEvent), bench.SpeedRequest{
		Models: config, Peer: o.peer, Runs: o.runs,
		OnRun: func(run int, model string) { a.progress.say("run %d/%d: %s", run, o.runs, model) },
	})
	if err != nil {
		return err
	}
	return a.print(result, func(p *page) {
		p.speed(result.Speed)
		p.standings(result.Answers)
	})
}

func (a *app) benchAnswers(ctx context.Context, e *engine.Engine, o benchOptions) ([]bench.Standing, error) {
	var contenders, unshared []bench.Contender
	if o.peer != "" {
		options := a.options
		options.Generator = o.peer
		served, err := engine.Open(ctx, options)
		if err != nil {
			return nil, err
		}
		defer served.Close()
		contenders = append(contenders, bench.Contender{Name: "naive on the peer", Engine: served, Strategy: "naive"})
	}
	for _, strategy := range o.strategies {
		efforts := []string{""}
		if strategy == "gloss" {
			efforts = o.efforts
		}
		for _, effort := range efforts {
			if err := checkStrategy(strategy, effort); err != nil {
				return nil, err
			}
			c := bench.Contender{Name: strategy, Engine: e, Strategy: strategy, Effort: effort}
			if effort != "" {
				c.Name += " " + effort
			}
			contenders = append(contenders, c)
			if o.unshared > 0 && !models.Served(a.options.Generator) { // a server's cache is its own
				c.Name, c.NoReuse, c.Limit = c.Name+", no reuse", true, o.unshared
				unshared = append(unshared, c)
			}
		}
	}
	return bench.MeasureAnswers(ctx, bench.AnswersRequest{
		Questions: o.questions, N: o.n, Contenders: append(contenders, unshared...), OnEvent: a.progress.quietEvent,
		OnResult: func(contender string, r bench.Result, done, total int) {
			a.progress.say("%d/%d %s: %s", done, total, contender, resultLine(r))
		},
	})
}

// spread writes a median and its range, in units of unit.
func spread(s *bench.Spread, unit float64) string {
	if s == nil {
		return "-"
	}
	digits := 1
	if s.Median/unit < 10 {
		digits = 2
	}
	return fmt.Sprintf("%.*f (%.*f-%.*f)", digits, s.Median/unit, digits, s.Min/unit, digits, s.Max/unit)
}

func (p *page) speed(s *bench.Speed) {
	p.line("%s; the generator runs on %s.\nFigures are medians, with their ranges.\n", s.Machine.CPU, s.Backend)
	rows := []string{"role\tmodel\tload s\tpeak GB\tprefill tok/s\tdecode tok/s\t15 sequences\tpassages or pairs/s"}
	for _, m := range s.Models {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s", m.Role, m.Name, spread(m.LoadSeconds, 1), spread(m.PeakMemory, 1e9),
			spread(m.Prefill, 1), spread(m.Decode, 1), spread(m.Decode15, 1), spread(m.PerSecond, 1)))
	}
	p.table(rows...)
	p.line("")
	p.table(
		fmt.Sprintf("memory bandwidth, GB/s\t%s\tdecode's share\t%s", spread(s.Machine.Bandwidth, 1e9), score(s.DecodeShare)),
		fmt.Sprintf("int8 peak, Gop/s\t%s\tprefill's share\t%s", spread(s.Machine.Int8Peak, 1e9), score(s.PrefillShare)))
	if s.PrefillRatio != nil {
		p.line("\nAgainst the peer: prefill %s times, decode %s times.", score(s.PrefillRatio), score(s.DecodeRatio))
	}
}

func (p *page) standings(standings []bench.Standing) {
	if len(standings) == 0 {
		return
	}
	rows := []string{"strategy\tquestions\tseconds\tto the first\tF1\tsupported\treranker calls\tFLOPs"}
	for _, s := range standings {
		p.line("\n%s", s.Name)
		p.stages(s.Summary)
		rows = append(rows, fmt.Sprintf("%s\t%d\t%.2f\t%.2f\t%s\t%s\t%.1f\t%s", s.Name, s.N, s.Seconds, s.Ratio, score(s.F1), score(s.Supported), s.RerankerCalls, flops(s.FLOPs)))
	}
	p.line("")
	p.table(rows...)
}
