package main

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/text"
)

func (a *app) verifyCommand() *cobra.Command {
	var req engine.VerifyRequest
	command := &cobra.Command{
		Use:   "verify FILE|-",
		Short: "Check each sentence of a draft against the index",
		Args:  cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) (err error) {
			if args[0] != "-" {
				req.Path = args[0]
			} else if req.Text, err = a.readDraft(); err != nil {
				return err
			}
			req.OnEvent = a.progress.event
			result, err := e.Verify(ctx, req)
			if err != nil {
				return err
			}
			unread := a.reportSkipped(result.Skipped)
			return cmp.Or(a.print(result, func(p *page) {
				supported := 0
				for _, s := range result.Sentences {
					p.sentence(s)
					p.line("")
					if s.Verdict == engine.Supported {
						supported++
					}
				}
				p.line("%d of %s supported.", supported, plural(len(result.Sentences), "sentence"))
			}), unread)
		}),
	}
	decodingFlags(command, &req.Encoding, &req.OCRLang, "")
	scopeFlags(command, &req.Scope)
	return command
}

func (a *app) readDraft() (string, error) {
	// Enough to be over the engine's limit in any encoding.
	const most = 2*engine.MaxDraft + 4
	data, err := io.ReadAll(io.LimitReader(a.stdin, most))
	if err != nil || len(data) == most {
		return string(data), err
	}
	return text.Decode("the draft", data)
}

// sentence writes a judged sentence and its evidence.
func (p *page) sentence(s engine.Sentence) {
	p.line("%s: %s", s.Verdict, s.Text)
	for _, c := range s.Claims {
		p.line("  read as: %s (%s)", c.Text, c.Verdict)
	}
	if s.Reason != "" {
		p.line("  because %s", s.Reason)
	}
	mark := "  "
	if s.Verdict == engine.Unsupported {
		mark = "  nearest: "
	}
	for _, c := range s.Citations {
		p.quote(mark, c.Source, c.Quote)
	}
}
