package step

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

const turnTokens = 500

// A Turn is what the generator wrote in a tag loop, and what its search found.
type Turn struct {
	Written string
	Found   *Round // nil if it held no valid search
}

// An Action is what a turn holds. If it is not Final and has no Query, it is not valid.
type Action struct {
	Written, Note, Query, Answer string
	Final                        bool
	// Transcript is the assistant's whole turn, up to the end of Written.
	Transcript string
}

var (
	lastAction = regexp.MustCompile(`(?s)^.*<(search|answer)>(.*)$`)
	lastNote   = regexp.MustCompile(`(?s)^.*<summary>(.*?)</summary>`)
)

// Act has the generator take its next turn in the named tag loop. A loop that has
// filled the context is Final, with no answer.
func (r *Run) Act(ctx context.Context, name string, turns []Turn) (Action, error) {
	model, err := r.Models.Language(ctx, models.Generator)
	if err != nil {
		return Action{}, err
	}
	defer r.begin(StageAnswer)()
	request := r.varied(r.prompt(name, "turn", loopData(r.Question, turns)))
	room, err := model.Room(request.Prompt)
	if err = cmp.Or(r.badPrompt, err); err != nil {
		return Action{}, err
	}
	before := request.Prompt[len(request.Prompt)-1].Text
	if room < shortTokens && len(turns) > 0 {
		r.Emit(Event{Notice: "the search filled the model's context before there was an answer"})
		return Action{Final: true, Transcript: before}, nil
	}
	request.Max, request.Stop, request.Tagged = min(turnTokens, max(room, shortTokens)), []string{"</search>", "</answer>"}, true
	replies, err := r.generate(ctx, models.Generator, request)
	if err != nil {
		return Action{}, err
	}
	return parseAction(before, replies[0]), nil
}

func parseAction(before string, reply lm.Reply) Action {
	a := Action{Written: reply.Text}
	if m := lastAction.FindStringSubmatch(reply.Text); m != nil && !reply.Cut {
		content := strings.TrimSpace(m[2])
		if a.Written += "</" + m[1] + ">"; m[1] == "answer" {
			a.Answer, a.Final = content, true
		} else if len(text.Words(content)) > 0 {
			a.Query = content
		}
	}
	a.Transcript = before + a.Written
	// A prompt may open the note itself.
	if m := lastNote.FindStringSubmatch(a.Transcript); m != nil && len(m[0]) > len(before) {
		a.Note = strings.TrimSpace(m[1])
	}
	return a
}

func loopData(question string, turns []Turn) prompt.Data {
	defuse := func(s string) string { return lm.LoopTag.ReplaceAllString(s, "‹$1›") }
	data := prompt.Data{Question: defuse(question)}
	for _, t := range turns {
		shown := prompt.Turn{Written: t.Written, Searched: t.Found != nil}
		for i, p := range t.Found.Kept() {
			s := p.shown(i + 1)
			s.Label, s.Text, s.Annotation = defuse(s.Label), defuse(s.Text), defuse(s.Annotation)
			shown.Passages = append(shown.Passages, s)
		}
		data.Turns = append(data.Turns, shown)
	}
	return data
}
