package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) addCommand() *cobra.Command {
	var req engine.AddRequest
	command := &cobra.Command{
		Use:   "add PATH...",
		Short: "Index files, folders or a JSONL corpus",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, paths []string) error {
			if len(paths) == 0 && !req.Reembed {
				return usage("name a file or folder to add")
			}
			req.Paths, req.OnEvent = paths, a.progress.event
			result, err := e.Add(ctx, req)
			if err != nil {
				return err
			}
			unread := a.reportSkipped(result.Skipped)
			if err := a.print(result, func(p *page) {
				p.line("%s added, %d updated, %d unchanged, %d removed, %d not read; %s written, %d embedded.", plural(result.Added, "file"),
					result.Updated, result.Unchanged, result.Removed, len(result.Skipped), plural(result.Passages, "passage"), result.Embedded)
			}); err != nil {
				return err
			}
			return unread
		}),
	}
	command.Flags().StringVar(&req.Encoding, "encoding", "", "the `name` of the encoding of files that are not UTF-8, such as gb18030 or windows-1252")
	command.Flags().BoolVar(&req.Reembed, "reembed", false, "replace vectors that another embedder made")
	return command
}

// reportSkipped names what was not read, and returns errUnread if there is any.
func (a *app) reportSkipped(skipped []engine.Skip) error {
	for _, s := range skipped {
		a.progress.say("Not read: %s: %s", shortPath(s.Path), s.Detail)
	}
	if len(skipped) > 0 {
		return errUnread
	}
	return nil
}
