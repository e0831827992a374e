package read

import (
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/internal/figure"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
)

const (
	shortTokens    = 20
	sentenceTokens = 72
)

var ownCitation = regexp.MustCompile(`(?i)(?:according to |根据)\[\d+\][,，]? ?| \[\d+\](?:\[\d+\])*`)

// Answer has the generator answer from its note: in a sentence, and then in few words.
// The claim has no Text if it wrote nothing.
func (r Reading) Answer(ctx context.Context, note Note) (verify.Claim, error) {
	defer r.env.Trace.Begin(trace.Answer)()
	for _, n := range note.numbers {
		r.data.Notes += fmt.Sprintf(" [%d]", n)
	}
	call := r.call("answer").Line(sentenceTokens)
	call.Sampled = true
	sentence, err := r.env.Reply(ctx, call)
	// A judge may well pass an echo of the question, and the sentences' numbers mean nothing to a reader.
	sentence.Text = strings.TrimSpace(ownCitation.ReplaceAllString(strings.TrimPrefix(sentence.Text, r.node.Question), ""))
	if err != nil || len(text.Words(sentence.Text)) == 0 {
		return verify.Claim{}, err
	}
	r.data.Answer = sentence.Text
	if call = r.call("short").Line(shortTokens); r.data.List {
		call.Max = sentenceTokens
	}
	short, err := r.env.Reply(ctx, call)
	if err != nil {
		return verify.Claim{}, err
	}
	c := r.claim(verify.Entailed, note)
	if c.Answer, c.Text = withUnit(withoutStop(short.Text), sentence.Text), sentence.Text; short.Cut || short.Text == "" {
		c.Answer = c.Text // no few words will do
	}
	if spans := text.Sentences(c.Text); sentence.Cut && len(spans) > 1 {
		c.Text = c.Text[:spans[len(spans)-2].End]
	} else if sentence.Cut {
		c.Text += "…"
	}
	if len(short.LogProbs) > 0 {
		c.Signals[calibration.Answer] = math.Exp(slices.Min(short.LogProbs))
	}
	if match.YesOrNo(c.Answer) {
		if c, err = r.yesOrNo(ctx, c); err != nil || c.Text == "" {
			return verify.Claim{}, err
		}
	}
	c.Rests = r.deciding(c)
	r.record(c.Rests, note)
	return withVerbal(c), nil
}

// yesOrNo lets a yes or a no answer only a question that asks for one. To any other, the rest
// of the sentence is the answer.
func (r Reading) yesOrNo(ctx context.Context, c verify.Claim) (verify.Claim, error) {
	open, err := plan.IsOpen(ctx, r.env, c.Question)
	if !open {
		c.Basis = verify.Inferred
		return c, err
	}
	if end := strings.IndexFunc(c.Text+".", unicode.IsPunct); match.YesOrNo(c.Text[:end]) {
		c.Text = strings.TrimLeft(c.Text[end:], " .,:;!。，：；！")
	}
	c.Answer = c.Text
	return c, nil
}

func (r Reading) claim(basis verify.Basis, note Note) verify.Claim {
	c := verify.Claim{Basis: basis, Question: r.node.Question, Rests: r.pointed(note), Read: r.passages, About: r.node.In.Documents, Signals: calibration.Checks{}}
	maps.Copy(c.Signals, note.Signals)
	return c
}

// withVerbal adds the verbal reranker's score of a claim's evidence.
func withVerbal(c verify.Claim) verify.Claim {
	if best := evidence.ByRelevance(evidence.Passages(c.Rests)); len(best) > 0 && best[0].Verbal > 0 {
		c.Signals[calibration.Verbal] = (best[0].Verbal - 0.9) / 4.2 // from 1 to 5, kept off 0 and 1
	}
	return c
}

// withUnit gives a bare number the scale and unit that it has in its sentence.
func withUnit(short, sentence string) string {
	for _, f := range figure.Firm(sentence) {
		at := strings.Index(sentence, short)
		if end := at + len(f.Written); at >= 0 && strings.HasPrefix(f.Written, short+" ") && end <= len(sentence) && strings.EqualFold(sentence[at:end], f.Written) {
			return sentence[at:end]
		}
	}
	return short
}

// withoutStop drops a short answer's full stop, unless it ends an abbreviation.
func withoutStop(short string) string {
	if trimmed := strings.TrimRight(short, ".。"); !strings.Contains(trimmed, ".") || len(trimmed) > 12 {
		return trimmed
	}
	return short
}
