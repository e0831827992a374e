package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gloss/gloss/engine"
)

func (a *app) chatCommand() *cobra.Command {
	var req engine.AskRequest
	var explain bool
	command := &cobra.Command{
		Use:   "chat",
		Short: "Ask a question on each line, with follow-ups",
		Args:  cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			return a.chat(ctx, e, req, explain)
		}),
	}
	command.Flags().BoolVar(&explain, "explain", false, "show the annotations, notes, backend and cost")
	effortFlag(command, &req)
	budgetFlag(command, &req)
	scopeFlags(command, &req.Scope)
	return command
}

func (a *app) chat(ctx context.Context, e *engine.Engine, req engine.AskRequest, explain bool) error {
	req.Question, req.Annotate, req.OnEvent = "any", explain, a.progress.event
	if err := req.Validate(); err != nil {
		return err
	}
	if a.progress.terminal {
		a.progress.say("Ask a question. /new forgets the conversation, and Ctrl-D ends it.")
	}
	for lines := bufio.NewReader(a.stdin); ; {
		if a.progress.terminal {
			fmt.Fprint(a.progress.out, "> ")
		}
		line, err := lines.ReadString('\n')
		switch req.Question = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
		case req.Question == "/quit" || line == "" && err != nil:
			return nil
		case req.Question == "/new":
			req.History = nil
		case req.Question != "":
			answer, err := e.Ask(ctx, req)
			if errors.Is(err, engine.ErrInvalid) {
				a.progress.say("gloss: %v", err)
				continue
			} else if err != nil {
				return err
			}
			if err := a.printAnswer(answer, explain); err != nil {
				return err
			}
			req.History = append(req.History, answer.Turn())
			a.progress.say("")
		}
	}
}
