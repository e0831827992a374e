package read

import (
	"context"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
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
		c.Basis = verify.Inferred
	}
	c.Rests = r.deciding(c)
	r.record(c.Rests, note)
	return r.withSignals(c), nil
}

func (r Reading) claim(basis verify.Basis, note Note) verify.Claim {
	c := verify.Claim{Basis: basis, Question: r.node.Question, Rests: r.pointed(note), Read: r.passages, About: r.node.In.Documents, Signals: calibration.Checks{}}
	maps.Copy(c.Signals, note.Signals)
	return c
}

// withSignals adds how well a claim's evidence matches its question, by the rerankers and by its words.
func (r Reading) withSignals(c verify.Claim) verify.Claim {
	if len(c.Rests) == 0 {
		return c
	}
	best := evidence.ByRelevance(evidence.Passages(c.Rests))[0]
	c.Signals[calibration.Relevance] = 1 / (1 + math.Exp(-best.Rank))
	if best.Verbal > 0 {
		c.Signals[calibration.Verbal] = (best.Verbal - 0.9) / 4.2 // a score of 1 to 5, kept off 0 and 1
	}
	asked := match.Subject(c.Question)
	c.Signals[calibration.Wording] = (float64(asked.Shared(match.TermsOf(evidence.Join(c.Rests)))) + 0.5) / float64(len(asked)+1)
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
