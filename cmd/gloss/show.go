package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) showCommand() *cobra.Command {
	var id string
	command := &cobra.Command{
		Use:   "show PATH",
		Short: "Print a document's text as it was indexed",
		Args:  cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			document, err := e.Show(ctx, engine.ShowRequest{Path: args[0], ID: id})
			if err != nil {
				return err
			}
			if a.json {
				return a.print(document, nil)
			}
			// Byte for byte, since citations' offsets point into it.
			_, err = io.WriteString(a.stdout, document.Text)
			return err
		}),
	}
	command.Flags().StringVar(&id, "id", "", "the document's id inside a corpus or a mailbox")
	return command
}
