package papers

import (
	"context"
	"regexp"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

const turnTokens = 500

var (
	lastAction = regexp.MustCompile(`(?s)^.*<(search|answer)>(.*)$`)
	lastNote   = regexp.MustCompile(`(?s)^.*<summary>(.*?)</summary>`)
)

// tagLoop moves as the generator says, in the named conversation. A loop that has filled the
// context ends with no answer.
func tagLoop(conversation, question string) Mover {
	return func(ctx context.Context, e env.Env, b Branch) (Move, error) {
		call := env.Call{Prompt: conversation, Cue: "turn", Data: loopData(question, b), Stop: []string{"</search>", "</answer>"}, Tagged: true, Sampled: true}
		room, err := e.Room(ctx, call)
		if err != nil {
			return Move{}, err
		}
		defer e.Trace.Begin(trace.Answer)()
		request, _ := e.Request(call)
		before := request.Prompt[len(request.Prompt)-1].Text
		if room < shortTokens && len(b) > 0 {
			e.Trace.Emit(trace.Event{Notice: "the search filled the model's context before there was an answer"})
			return Move{Final: true, Outcome: outcome.Outcome{Transcript: before}}, nil
		}
		call.Max = min(turnTokens, max(room, shortTokens))
		replies, err := e.Generate(ctx, models.Generator, call)
		if err != nil {
			return Move{}, err
		}
		return parseTurn(before, replies[0]), nil
	}
}

// parseTurn returns a move that is neither Final nor has a Query, if the turn held no valid action.
func parseTurn(before string, reply lm.Reply) Move {
	m := Move{Written: reply.Text}
	if action := lastAction.FindStringSubmatch(reply.Text); action != nil && !reply.Cut {
		content := strings.TrimSpace(action[2])
		if m.Written += "</" + action[1] + ">"; action[1] == "answer" {
			m.Outcome, m.Final = outcome.Unchecked(content), true
		} else if len(text.Words(content)) > 0 {
			m.Query = content
		}
	}
	m.Outcome.Transcript = before + m.Written
	// A prompt may open the note itself.
	if note := lastNote.FindStringSubmatch(m.Outcome.Transcript); note != nil && len(note[0]) > len(before) {
		m.Note = strings.TrimSpace(note[1])
	}
	return m
}

func loopData(question string, b Branch) prompt.Data {
	defuse := func(s string) string { return lm.LoopTag.ReplaceAllString(s, "‹$1›") }
	data := prompt.Data{Question: defuse(question)}
	for _, m := range b {
		turn := prompt.Turn{Written: m.Written, Searched: m.found != nil}
		for i, p := range m.found.Kept() {
			s := read.Show(p, i+1)
			s.Label, s.Text, s.Annotation = defuse(s.Label), defuse(s.Text), defuse(s.Annotation)
			turn.Passages = append(turn.Passages, s)
		}
		data.Turns = append(data.Turns, turn)
	}
	return data
}
