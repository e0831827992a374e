package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) searchCommand() *cobra.Command {
	var req engine.SearchRequest
	command := &cobra.Command{
		Use:   "search QUERY",
		Short: "Find passages",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, words []string) error {
			if req.K < 1 {
				return usage("-k must be 1 or more")
			}
			req.Query, req.OnEvent = strings.Join(words, " "), a.progress.event
			result, err := e.Search(ctx, req)
			if err != nil {
				return err
			}
			return a.print(result, func(p *page) {
				if len(result.Hits) == 0 {
					p.line("No passage matches.")
				}
				for i, hit := range result.Hits {
					p.quote(fmt.Sprintf("%d. ", i+1), hit.Source, hit.Text)
				}
			})
		}),
	}
	f := command.Flags()
	f.IntVarP(&req.K, "hits", "k", 10, "how many passages")
	f.StringVar(&req.Mode, "mode", "hybrid", "keyword, vector or hybrid")
	f.BoolVar(&req.Rerank, "rerank", false, "order the best hits with the cross-encoder")
	scopeFlags(command, &req.Scope)
	return command
}
