package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/draft"
	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/index"
)

// MaxDraft is the most bytes of text that Verify takes.
const MaxDraft = 1 << 20

// VerifyRequest is a draft: a file, or else Text.
type VerifyRequest struct {
	// Path is a file of any type that Add reads, with its Encoding and OCRLang.
	Path, Encoding, OCRLang string
	// Text is plain text or Markdown.
	Text  string
	Scope Scope
	// Budget, if set, leaves Unchecked the sentences that were not reached in that time.
	Budget  time.Duration
	OnEvent func(Event)
}

// VerifyResult holds the draft's sentences in order, without its headings.
type VerifyResult struct {
	Sentences []Sentence `json:"sentences"`
	// Skipped names the parts of the draft that could not be read.
	Skipped []Skip `json:"skipped"`
	// Calibration says what the support of the last claim that was weighed rests on.
	Calibration *Calibration `json:"calibration,omitempty"`
}

// Verify checks each sentence of a draft against the index, by the gate that answers pass.
func (e *Engine) Verify(ctx context.Context, req VerifyRequest) (*VerifyResult, error) {
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*VerifyResult, error) {
		started := time.Now()
		sentences, skipped, err := readDraft(ctx, req)
		if err != nil {
			return nil, err
		}
		v := verifying{c.env(ctx, e.view(req.Scope)).Quiet(), &VerifyResult{Skipped: skipped}}
		if v.Realm, c.draft = req.Scope.realm(), true; req.Budget > 0 {
			v.Trace.Deadline = started.Add(req.Budget)
		}
		timed, cancel := v.Trace.Timed(ctx)
		defer cancel()
		for i, s := range sentences {
			c.emit(Event{Stage: trace.Judge, Done: int64(i), Total: int64(len(sentences))})
			sentence, err := v.sentence(timed, s)
			if timed.Err() != nil && ctx.Err() == nil {
				sentence = Sentence{Text: s.Text, Verdict: Unchecked, Reason: "the time ran out", Citations: []Citation{}}
			} else if err != nil {
				return nil, err
			}
			v.Sentences = append(v.Sentences, sentence)
		}
		return v.VerifyResult, ctx.Err()
	})
}

// verifying is a Verify under way.
type verifying struct {
	env.Env
	*VerifyResult
}

func readDraft(ctx context.Context, req VerifyRequest) (sentences []draft.Sentence, _ []Skip, err error) {
	sections, skipped, size := []index.Section{{Text: req.Text}}, []Skip{}, 0
	if req.Path != "" {
		var problems []index.Problem
		if sections, problems, err = index.ReadFile(ctx, req.Path, req.Encoding, req.OCRLang); err != nil {
			return nil, nil, err
		}
		for _, p := range problems {
			skipped = append(skipped, Skip{req.Path, problemOf(p)})
		}
	}
	for _, s := range sections {
		if size += len(s.Text); size > MaxDraft {
			return nil, nil, invalid("the draft's text is over the limit of %d bytes: check it in parts", MaxDraft)
		}
		sentences = append(sentences, draft.Read(s.Heading, s.Text)...)
	}
	if len(sentences) == 0 {
		return nil, nil, invalid("the draft has no sentence to check")
	}
	return sentences, skipped, nil
}

// sentence gives a sentence the verdict of its weakest claim, and the citations of all.
func (v verifying) sentence(ctx context.Context, s draft.Sentence) (Sentence, error) {
	out := Sentence{Text: s.Text, Citations: []Citation{}}
	if utf8.RuneCountInString(s.Text) > MaxQuestion {
		out.Verdict, out.Reason = Unchecked, "it is too long for the judge"
		return out, nil
	}
	for _, readings := range s.Claims {
		c, err := v.claim(ctx, readings)
		if err != nil {
			return out, err
		}
		out.Claims = append(out.Claims, c)
	}
	if only := out.Claims[0]; len(out.Claims) == 1 && only.Text == s.Text {
		return only, nil
	}
	weakest := slices.MinFunc(out.Claims, func(a, b Sentence) int { return cmp.Compare(a.strength(), b.strength()) })
	if out.Verdict, out.Support = weakest.Verdict, weakest.Support; weakest.Reason != "" {
		out.Reason = fmt.Sprintf("of “%s”, %s", weakest.Text, weakest.Reason)
	}
	for _, c := range out.Claims {
		for _, citation := range c.Citations {
			if c.Verdict == out.Verdict && !slices.ContainsFunc(out.Citations, func(o Citation) bool { return reflect.DeepEqual(o, citation) }) {
				out.Citations = append(out.Citations, citation)
			}
		}
	}
	return out, nil
}

func (s Sentence) strength() float64 {
	rank := float64(slices.Index([]Verdict{Contradicted, Unsupported, NotFound, Unchecked, Supported}, s.Verdict))
	if s.Support == nil {
		return rank
	}
	return rank + *s.Support/2
}

// claim returns the first reading that is supported, or else the first.
func (v verifying) claim(ctx context.Context, readings draft.Claim) (first Sentence, _ error) {
	const candidates, judged = 8, 3
	for i, reading := range readings {
		passages, err := gather.Retrieve(ctx, v.Env, index.Query{Text: reading, K: candidates})
		if err == nil && len(passages) > judged {
			err = gather.Order(ctx, v.Env, reading, passages)
		}
		if err != nil {
			return first, err
		}
		d, err := verify.Decide(ctx, v.Env, verify.Claim{Basis: verify.Stated, Text: reading, Read: passages[:min(judged, len(passages))]})
		if d.Fit != nil {
			v.Calibration = new(calibrationOf(*d.Fit))
		}
		if s := sentenceOf(ctx, v.View, d); err != nil || s.Verdict == Supported {
			return s, err
		} else if i == 0 {
			first = s
		}
	}
	return first, nil
}
