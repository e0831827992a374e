// Package distill has a teacher write the examples that a verbal reranker is trained on.
package distill

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/read"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

const questionTokens = 48

// Besides its own passage, a question gets those at these places in its ranking.
var otherPlaces = []int{0, 2, 8}

var pointsAtPassage = regexp.MustCompile(`(?i)\b(?:the|this) (?:passage|text|excerpt)\b|这段|本段|文中`)

// A Lesson is a query, a passage and the teacher's annotation of it.
type Lesson struct {
	From  int // the index of the passage that the query was made from
	Query string
	*evidence.Passage
	// Fault, if any, says why it should not be learnt.
	Fault string
	// Messages is the conversation that a student is trained on.
	Messages []lm.Part
}

// Teach has the generator make a question from each passage, and the reranker annotate
// that passage and some that a search finds.
func Teach(ctx context.Context, e env.Env, passages []index.Passage) (lessons []Lesson, _ error) {
	questions, err := writeQuestions(ctx, e, passages)
	if err != nil {
		return nil, err
	}
	var pairs []read.Pair
	for i, question := range questions {
		if len(text.Words(question)) < 3 || !strings.ContainsAny(question, "?？") || pointsAtPassage.MatchString(question) {
			lessons = append(lessons, Lesson{From: i, Fault: "the question does not stand alone"})
			continue
		}
		chosen, err := withOthers(ctx, e, question, &evidence.Passage{Passage: passages[i]})
		if err != nil {
			return nil, err
		}
		for _, p := range chosen {
			lessons, pairs = append(lessons, Lesson{From: i, Query: question, Passage: p}), append(pairs, read.Pair{Query: question, Passage: p})
		}
	}
	if _, err := read.Comment(ctx, e, pairs); err != nil {
		return nil, err
	}
	for i, l := range lessons {
		if l.Passage == nil {
			continue
		}
		request, err := e.Request(read.Pair{Query: l.Query, Passage: l.Passage}.Call(read.StudentPrompt, "score"))
		if err != nil {
			return nil, err
		}
		request.Prompt[len(request.Prompt)-1].Text += strconv.Itoa(int(l.Verbal))
		lessons[i].Messages, lessons[i].Fault = request.Prompt, l.fault(l.ID == passages[l.From].ID)
	}
	return lessons, nil
}

func writeQuestions(ctx context.Context, e env.Env, passages []index.Passage) (questions []string, _ error) {
	defer e.Trace.Begin(trace.Expand)()
	calls := make([]env.Call, len(passages))
	for i, p := range passages {
		data := prompt.Data{Passage: read.Show(&evidence.Passage{Passage: p}, 1)}
		calls[i] = env.Call{Prompt: "question", Cue: "question", Data: data}.Line(questionTokens)
	}
	replies, err := e.Generate(ctx, models.Generator, calls...)
	for _, reply := range replies {
		questions = append(questions, strings.TrimSpace(reply.Text))
	}
	return questions, err
}

// withOthers returns own and some of the question's hits, with the cross-encoder's Rank.
func withOthers(ctx context.Context, e env.Env, question string, own *evidence.Passage) ([]*evidence.Passage, error) {
	found, err := gather.Retrieve(ctx, e, index.Query{Text: question, K: read.VerbalPassages})
	if err != nil {
		return nil, err
	}
	chosen := []*evidence.Passage{own}
	for i, p := range evidence.Without(found, own) {
		if slices.Contains(otherPlaces, i) {
			chosen = append(chosen, p)
		}
	}
	return chosen, gather.Order(ctx, e, question, chosen)
}

// fault checks an annotation against what is known without the teacher.
func (l Lesson) fault(own bool) string {
	known := &evidence.Passage{Passage: index.Passage{Text: l.Query + "\n\n" + l.Label() + "\n\n" + l.Text}}
	switch {
	case len(text.Words(l.Annotation)) < 3 || strings.HasSuffix(l.Annotation, "…"):
		return "the comment is empty or cut off"
	case own && l.Verbal < 4:
		return "the question's own passage was scored low"
	case !own && l.Verbal >= 4 && l.Rank < gather.EvenOdds:
		return "the cross-encoder disputes a high score"
	case verify.Missing(verify.Claim{Text: l.Annotation, Rests: known.Sentences()}) != "":
		return "the comment has a number that the passage lacks"
	}
	return ""
}
