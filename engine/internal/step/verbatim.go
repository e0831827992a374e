package step

import (
	"context"

	"github.com/gloss/gloss/engine/internal/calibration"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// Whole cites all of a passage.
func (p *Passage) Whole() Citation { return Citation{p, 0, len(p.Text)} }

// Procedure answers with the first of the best two passages that gives the steps
// asked for, word for word: a retelling could lose one, or a warning.
func (r *Run) Procedure(ctx context.Context, passages []*Passage) (Outcome, error) {
	for _, p := range passages[:min(2, len(passages))] {
		if countSteps(p.Text) < 2 {
			continue
		}
		end := r.begin(StageJudge)
		request := r.prompt("procedure", "check", prompt.Data{Question: r.Question, Passages: []prompt.Passage{p.shown(1)}})
		request.Choices = []string{"Yes", "No"}
		replies, err := r.generate(ctx, models.Generator, request)
		if end(); err != nil {
			return Outcome{}, err
		}
		if belief := replies[0].Probs[0]; belief >= 0.5 {
			return Outcome{Guess: p.Text, Sentences: []Sentence{{Text: p.Text, Verdict: verify.Supported, Support: belief, Checks: calibration.Checks{calibration.SelfCheck: belief}, Citations: []Citation{p.Whole()}}}}, nil
		}
	}
	return Outcome{}, nil
}

func countSteps(s string) (n int) {
	for _, span := range text.Sentences(s) {
		if isCommand(s[span.Start:span.End]) {
			n++
		}
	}
	return max(n, len(listItem.FindAllString(s, 2)), len(sequence.FindAllString(s, 2)))
}
