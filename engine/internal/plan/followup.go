package plan

import (
	"context"
	"regexp"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/text"
)

const (
	recalledTurns      = 3
	recalledCharacters = 300 // of each question and answer
	followUpTokens     = 96
)

var citationMarks = regexp.MustCompile(` ?\[\d+\]`)

// FollowUp has the generator reword a question so that it stands without the conversation.
func FollowUp(ctx context.Context, e env.Env, question string, history []prompt.Exchange) (string, error) {
	if len(history) == 0 {
		return question, nil
	}
	defer e.Trace.Begin(trace.FollowUp)()
	data := prompt.Data{Question: question}
	for _, x := range history[max(len(history)-recalledTurns, 0):] {
		data.History = append(data.History, prompt.Exchange{Question: recalled(x.Question), Answer: recalled(citationMarks.ReplaceAllString(x.Answer, ""))})
	}
	reply, err := e.Reply(ctx, env.Call{Prompt: "followup", Cue: "question", Data: data}.Line(followUpTokens))
	words := text.Words(reply.Text)
	same := func(other string) bool { return slices.Equal(words, text.Words(other)) }
	// A small model may only repeat the last question, or slip into the conversation's language.
	if err != nil || reply.Cut || len(words) == 0 || same(question) || same(history[len(history)-1].Question) || text.Chinese(question) && !text.Chinese(reply.Text) {
		return question, err
	}
	e.Trace.Emit(trace.Event{Stage: trace.FollowUp, Rewrite: reply.Text})
	return reply.Text, nil
}

func recalled(s string) string {
	runes := []rune(s[:min(len(s), 4*recalledCharacters)])
	return string(runes[:min(len(runes), recalledCharacters)])
}
