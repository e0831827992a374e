package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/models"
)

func (a *app) statusCommand() *cobra.Command {
	var req engine.StatusRequest
	var unread bool
	command := &cobra.Command{
		Use:   "status [PATH...]",
		Short: "Say what was read and what was not, file by file",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, paths []string) error {
			req.Scope.In = append(req.Scope.In, paths...)
			s, err := e.Status(ctx, req)
			if err != nil {
				return err
			}
			s.Files = slices.DeleteFunc(s.Files, func(f engine.FileStatus) bool { return unread && len(f.Problems) == 0 })
			return a.print(struct {
				*engine.Status
				Cached []string `json:"cached,omitempty"`
			}{s, a.cached}, func(p *page) {
				p.status(s)
				for _, path := range a.cached {
					p.line("`ask --from` keeps the text of %s; `gloss remove` erases it.", path)
				}
			})
		}),
	}
	command.Flags().BoolVar(&unread, "unread", false, "list only the files that were skipped or partly read")
	fileFlags(command, &req.Scope)
	return command
}

var states = map[string]string{"read": "read", "ocr": "read by OCR", "partial": "partly read", "skipped": "skipped"}

// status ends with what needs attention and the totals, which stay on the screen.
func (p *page) status(s *engine.Status) {
	for _, state := range []string{"read", "ocr", "partial", "skipped"} {
		for _, f := range s.Files {
			if f.State == state {
				p.line("%-12s %s", states[state], shortPath(f.Path))
				p.problems(f.Problems)
			}
		}
	}
	if len(s.Files) > 0 {
		p.line("")
	}
	for _, r := range s.Roots {
		if options := rootOptions(r); r.Folder || options != "" || len(r.Problems) > 0 {
			p.line("%-12s %s%s", "added", r.Path, options)
			p.problems(r.Problems)
		}
	}
	t := s.Totals
	p.line("%s: %d read, %d read by OCR, %d partly read, %d skipped.", plural(t.Files, "file"), t.Read, t.OCR, t.Partial, t.Skipped)
	embedder := ""
	if s.Multilingual {
		embedder = " by the multilingual embedder"
	}
	p.line("%s, %s, %d embedded%s.", plural(t.Documents, "document"), plural(t.Passages, "passage"), t.Embedded, embedder)
	if models.Encoders && t.Embedded < t.Passages || s.UnfinishedRemoval {
		p.line("Work is under way, or was stopped; `gloss sync` finishes it.")
	}
}

func rootOptions(r engine.Root) (options string) {
	for _, pattern := range r.Exclude {
		options += fmt.Sprintf(" --exclude %q", pattern)
	}
	for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
		for _, value := range r.Tags[key] {
			options += fmt.Sprintf(" --tag %q", key+"="+value)
		}
	}
	if r.OCRLang != "" {
		options += " --ocr-lang " + r.OCRLang
	}
	return options
}

func (p *page) problems(problems []engine.Problem) {
	for _, problem := range problems {
		p.line("%14s %s; %s", "", problem.Cause, problem.Remedy)
	}
}
