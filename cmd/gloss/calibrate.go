package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
)

func (a *app) calibrateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "calibrate DIR...",
		Short: "Fit support to the answers that eval -o kept, for the models that gave them",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, dirs []string) error {
			result, err := bench.Calibrate(ctx, e, dirs)
			if err != nil {
				return err
			}
			return a.print(result, func(p *page) {
				for _, c := range result.Calibrations {
					language, outcome := "other languages", "fitted"
					if c.English {
						language = "English"
					}
					if c.Weights == nil {
						outcome = "too few right or wrong ones to fit"
					}
					p.line("%s and %s, on %s, basis %s: %s, %s.", c.Generator, c.Judge, language, c.Basis, plural(c.Answers, "answer"), outcome)
				}
				p.line("Saved in %s. Delete that file to undo it.", result.File)
			})
		}),
	}
}
