package read

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/models"
)

const noteTokens = 9

// A Note points at the sentences that answer a question. A pointer cannot misquote.
type Note struct {
	numbers []int
	// Signals has the odds that any sentence answers, and that the first pointer is the one.
	Signals calibration.Checks
}

// Note has the generator point. It must do so even if it would rather say that nothing answers:
// the odds of that go to the gate, and a refusal needs the nearest sentence.
func (r Reading) Note(ctx context.Context) (note Note, _ error) {
	if r.env.Skips(trace.Note) || len(r.sentences) == 0 {
		return note, nil
	}
	defer r.env.Trace.Begin(trace.Note)()
	if r.env.Models.SmallGenerator() {
		return r.noteByScores(ctx)
	}
	point := r.call("point").Line(noteTokens)
	if point.Sampled = true; r.node.Op == plan.List {
		point.Max *= 2
	}
	replies, err := r.env.Generate(ctx, models.Generator, r.call("note").Among(" [", " nothing"), point)
	if err != nil {
		return note, err
	}
	note.Signals = calibration.Checks{calibration.Note: replies[0].Probs[0]}
	if written := replies[1].LogProbs; len(written) > 0 {
		note.Signals[calibration.Pointer] = math.Exp(written[0])
	}
	for _, digits := range strings.FieldsFunc(replies[1].Text, func(c rune) bool { return !unicode.IsDigit(c) }) {
		if n, _ := strconv.Atoi(digits); 1 <= n && n <= len(r.sentences) && !slices.Contains(note.numbers, n) {
			note.numbers = append(note.numbers, n)
		}
	}
	r.record(r.pointed(note), note)
	return note, nil
}

// noteByScores has the cross-encoder point, at the sentence that it scores highest.
func (r Reading) noteByScores(ctx context.Context) (Note, error) {
	pairs := make([]models.Pair, len(r.sentences))
	for i := range pairs {
		pairs[i] = models.Pair{A: r.node.Question, B: evidence.Join(r.sentences[i : i+1])}
	}
	scores, err := r.env.Models.Score(ctx, evidence.English(r.node.Question, r.passages), pairs)
	if err != nil {
		return Note{}, err
	}
	best := slices.Max(scores)
	note := Note{[]int{1 + slices.Index(scores, best)}, calibration.Checks{calibration.Note: calibration.Probability(float64(best))}}
	r.record(r.pointed(note), note)
	return note, nil
}

func (r Reading) pointed(note Note) (sentences []evidence.Sentence) {
	for _, n := range note.numbers {
		sentences = append(sentences, r.sentences[n-1])
	}
	return sentences
}

// record writes out a note for a person, each sentence after its passage's number.
func (r Reading) record(sentences []evidence.Sentence, note Note) {
	mark := "*"
	if note.Signals[calibration.Note] < 0.5 {
		mark = "-"
	}
	var lines []string
	for _, s := range sentences {
		lines = append(lines, fmt.Sprintf("[%d] %s%s%[2]s", s.Passage.Number, mark, s.Spelt()))
	}
	if written := strings.Join(lines, "\n"); note.Signals != nil && written != r.round.Note {
		r.round.Note = written
		r.env.Trace.Emit(trace.Event{Stage: trace.Note, Round: r.round})
	}
}
