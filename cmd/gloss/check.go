package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) checkCommand() *cobra.Command {
	var req engine.CheckRequest
	command := &cobra.Command{
		Use:   "check",
		Short: "Verify the index",
		Args:  cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			req.OnEvent = a.progress.event
			result, err := e.Check(ctx, req)
			if err != nil {
				return err
			}
			err = a.print(result, func(p *page) {
				p.faults("Found", result.Found)
				if p.faults("Damaged", result.Faults); result.OK {
					p.line("The index is sound.")
				}
			})
			switch {
			case err != nil || result.OK:
				return err
			case req.Repair:
				return errors.New("the index is damaged beyond repair; delete its index.sqlite, and add your files or unpack your pack again")
			}
			return errors.New("the index is damaged; run `gloss check --repair`")
		}),
	}
	command.Flags().BoolVar(&req.Repair, "repair", false, "rebuild what is derived, and read damaged documents again")
	return command
}

func (p *page) faults(label string, faults []engine.Fault) {
	for _, f := range faults {
		if f.Path != "" {
			f.Part += " of " + shortPath(f.Path)
		}
		p.line("%s: %s: %s", label, f.Part, f.Detail)
	}
}
