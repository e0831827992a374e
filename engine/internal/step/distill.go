package step

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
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
	*Passage
	// Fault, if any, says why it should not be learnt.
	Fault string
	// Messages is the conversation that a student is trained on.
	Messages []lm.Part
}

// Teach has the generator make a question from each passage, and the reranker annotate
// that passage and some that a search finds.
func (r *Run) Teach(ctx context.Context, passages []index.Passage) (lessons []Lesson, _ error) {
	questions, err := r.writeQuestions(ctx, passages)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for i, question := range questions {
		if len(text.Words(question)) < 3 || !strings.ContainsAny(question, "?？") || pointsAtPassage.MatchString(question) {
			lessons = append(lessons, Lesson{From: i, Fault: "the question does not stand alone"})
			continue
		}
		chosen, err := r.withOthers(ctx, question, r.passageOf(passages[i]))
		if err != nil {
			return nil, err
		}
		for _, p := range chosen {
			lessons, pairs = append(lessons, Lesson{From: i, Query: question, Passage: p}), append(pairs, pair{question, p})
		}
	}
	defer r.begin(StageRerank)()
	if _, err := r.comment(ctx, pairs); err != nil {
		return nil, err
	}
	for i, l := range lessons {
		if l.Passage == nil {
			continue
		}
		request := r.prompt(studentPrompt, "score", pair{l.Query, l.Passage}.data())
		if r.badPrompt != nil {
			return nil, r.badPrompt
		}
		request.Prompt[len(request.Prompt)-1].Text += strconv.Itoa(int(l.Verbal))
		lessons[i].Messages, lessons[i].Fault = request.Prompt, l.fault(l.ID == passages[l.From].ID)
	}
	return lessons, nil
}

func (r *Run) writeQuestions(ctx context.Context, passages []index.Passage) (questions []string, _ error) {
	defer r.begin(StageExpand)()
	requests := make([]lm.Request, len(passages))
	for i, p := range passages {
		requests[i] = r.prompt("question", "question", prompt.Data{Passage: r.passageOf(p).shown(1)})
		requests[i].Max, requests[i].Stop = questionTokens, []string{"\n"}
	}
	replies, err := r.generate(ctx, models.Generator, requests...)
	for _, reply := range replies {
		questions = append(questions, strings.TrimSpace(reply.Text))
	}
	return questions, err
}

// withOthers returns own and some of the question's hits, with the cross-encoder's Rank.
func (r *Run) withOthers(ctx context.Context, question string, own *Passage) ([]*Passage, error) {
	found, err := r.Retrieve(ctx, index.Query{Text: question, K: VerbalPassages})
	if err != nil {
		return nil, err
	}
	chosen := []*Passage{own}
	for i, p := range Without(found, own) {
		if slices.Contains(otherPlaces, i) {
			chosen = append(chosen, p)
		}
	}
	return chosen, r.Order(ctx, question, chosen)
}

// fault checks an annotation against what is known without the teacher.
func (l Lesson) fault(own bool) string {
	known := l.Query + "\n" + l.Label() + "\n" + l.Text
	switch {
	case len(text.Words(l.Annotation)) < 3 || strings.HasSuffix(l.Annotation, "…"):
		return "the comment is empty or cut off"
	case own && l.Verbal < 4:
		return "the question's own passage was scored low"
	case !own && l.Verbal >= 4 && l.Rank < thinRank:
		return "the cross-encoder disputes a high score"
	case verify.Mismatch(verify.Claim{Text: l.Annotation}, []verify.Source{{Text: known}}, []verify.Quote{{End: len(known)}}) != "":
		return "the comment has a number that the passage lacks"
	}
	return ""
}
