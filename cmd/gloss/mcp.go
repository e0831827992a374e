package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/cmd/gloss/internal/access"
	"github.com/gloss/gloss/cmd/gloss/internal/mcp"
	"github.com/gloss/gloss/engine"
)

func (a *app) mcpCommand() *cobra.Command {
	var in []string
	server := mcp.Server{Version: version()}
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Offer search, ask, verify and read to an MCP client, on standard input and output",
		Args:  cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) (err error) {
			if server.Within, err = access.Limit(in); err != nil {
				return usageError{err}
			}
			server.Engine = e
			return server.Run(ctx, a.stdin, a.stdout)
		}),
	}
	command.Flags().StringArrayVar(&in, "in", nil, "show the client only this file or folder (may be repeated)")
	command.Flags().DurationVar(&server.Budget, "budget", 50*time.Second, "ask and verify return what they have after this `time`; many clients give up at 60s")
	return command
}
