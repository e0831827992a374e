package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove PATH...",
		Short: "Erase files or folders from the index; the files themselves stay",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, paths []string) error {
			result, err := e.Remove(ctx, engine.RemoveRequest{Paths: paths, OnEvent: a.progress.event})
			if err != nil {
				return err
			}
			return a.print(result, func(p *page) {
				if p.line("%s removed from the index.", plural(result.Removed, "file")); result.Cached > 0 {
					p.line("%s erased from what `ask --from` keeps.", plural(result.Cached, "file"))
				}
			})
		}),
	}
}
