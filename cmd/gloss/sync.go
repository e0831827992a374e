package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/cmd/gloss/internal/watch"
	"github.com/gloss/gloss/engine"
)

func (a *app) syncCommand() *cobra.Command {
	var watching bool
	command := &cobra.Command{
		Use:   "sync [PATH...]",
		Short: "Follow edits, moves and deletions under all that was added",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, paths []string) error {
			if !watching {
				return a.printAdded(e.Sync(ctx, engine.SyncRequest{Paths: paths, OnEvent: a.progress.event}))
			} else if len(paths) > 0 {
				return usage("--watch follows all that was added, so it takes no path")
			}
			return a.watch(ctx, e)
		}),
	}
	command.Flags().BoolVar(&watching, "watch", false, "go on following changes until interrupted")
	return command
}

// watch prints the first sync, and then those that changed something.
func (a *app) watch(ctx context.Context, e *engine.Engine) error {
	first, unread := true, 0
	a.progress.say("Watching all that was added. Ctrl-C ends it.")
	return (&watch.Watcher{Engine: e, OnEvent: a.progress.event, OnSync: func(r *engine.AddResult, err error) {
		if a.progress.clear(); err != nil {
			a.progress.say("gloss: %v", err)
		} else if first || r.Added+r.Updated+r.Moved+r.Removed > 0 || len(r.Skipped) != unread {
			first, unread = false, len(r.Skipped)
			a.printAdded(r, nil)
		}
	}}).Run(ctx)
}
