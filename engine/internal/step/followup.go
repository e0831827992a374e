package step

import (
	"context"
	"regexp"
	"slices"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/text"
)

const (
	recalledTurns      = 3
	recalledCharacters = 300 // of each question and answer
	followUpTokens     = 96
)

var citationMarks = regexp.MustCompile(` ?\[\d+\]`)

// FollowUp has the generator reword the question so that it stands without the conversation.
func (r *Run) FollowUp(ctx context.Context, history []prompt.Exchange) (changed bool, _ error) {
	if len(history) == 0 {
		return false, nil
	}
	defer r.begin(StageFollowUp)()
	data := prompt.Data{Question: r.Question}
	for _, x := range history[max(len(history)-recalledTurns, 0):] {
		data.History = append(data.History, prompt.Exchange{Question: opening(x.Question), Answer: opening(citationMarks.ReplaceAllString(x.Answer, ""))})
	}
	reply, err := r.line(ctx, r.prompt("followup", "question", data), followUpTokens)
	words := text.Words(text.Fold(reply.Text))
	same := func(question string) bool { return slices.Equal(words, text.Words(text.Fold(question))) }
	// A small model may only repeat the last question, or slip into the conversation's language.
	if err != nil || reply.Cut || len(words) == 0 || same(r.Question) || same(history[len(history)-1].Question) || text.Chinese(r.Question) && !text.Chinese(reply.Text) {
		return false, err
	}
	r.Question = reply.Text
	return true, nil
}

func opening(s string) string {
	runes := []rune(s[:min(len(s), 4*recalledCharacters)])
	return string(runes[:min(len(runes), recalledCharacters)])
}
