package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) showCommand() *cobra.Command {
	var req engine.ShowRequest
	command := &cobra.Command{
		Use:   "show PATH",
		Short: "Print a document's text as it was indexed",
		Args:  cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if req.Path = args[0]; req.ID == "" && !a.json && strings.EqualFold(filepath.Ext(req.Path), ".zip") {
				if members, err := e.List(ctx, engine.ListRequest{Scope: engine.Scope{In: args}}); err == nil && len(members.Documents) > 1 {
					return a.showEach(ctx, e, req, members.Documents)
				}
			}
			return a.show(ctx, e, req)
		}),
	}
	command.Flags().StringVar(&req.ID, "id", "", "the document's id inside a corpus, a mailbox or an archive")
	command.Flags().BoolVar(&req.Structure, "structure", false, "show its headings, clauses and tables instead; with --json, also every cell's value")
	return command
}

func (a *app) showEach(ctx context.Context, e *engine.Engine, req engine.ShowRequest, members []engine.Entry) error {
	for _, member := range members {
		req.ID = member.ID
		if err := cmp.Or(a.print(nil, func(p *page) { p.line("\n==> %s <==", member.ID) }), a.show(ctx, e, req)); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) show(ctx context.Context, e *engine.Engine, req engine.ShowRequest) error {
	document, err := e.Show(ctx, req)
	if err != nil {
		return err
	} else if a.json || req.Structure {
		return a.print(document, func(p *page) { p.structure(document) })
	}
	// Byte for byte, since citations' offsets point into it.
	_, err = io.WriteString(a.stdout, document.Text)
	return err
}

func (p *page) structure(d *engine.Document) {
	for _, b := range d.Blocks {
		if b.Kind == "heading" || b.Kind == "clause" || b.Kind == "quote" {
			p.line("%-8s %s", b.Kind, strings.TrimSpace(b.Name+" "+b.Date))
		}
	}
	for _, t := range d.Tables {
		p.line("%-8s %s: %s", "table", strings.TrimSpace(cmp.Or(t.Title, "untitled")+" "+t.Note), plural(len(t.Rows), "row"))
		for _, c := range t.Columns {
			if c.Ambiguous != "" {
				c.Type += ", since " + c.Ambiguous
			}
			p.line("%10s %s: %s", "", cmp.Or(c.Name, "(no name)"), c.Type)
		}
	}
}
