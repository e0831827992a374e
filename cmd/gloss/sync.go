package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) syncCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "sync [PATH...]",
		Short: "Follow edits, moves and deletions under all that was added",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, paths []string) error {
			return a.printAdded(e.Sync(ctx, engine.SyncRequest{Paths: paths, OnEvent: a.progress.event}))
		}),
	}
}
