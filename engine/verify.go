package engine

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

// MaxDraft is the most bytes of text that Verify takes.
const MaxDraft = 1 << 20

// VerifyRequest is a draft, as plain text or Markdown.
type VerifyRequest struct {
	Text    string
	Scope   Scope
	OnEvent func(Event)
}

// VerifyResult holds the draft's sentences in order, without its headings.
type VerifyResult struct {
	Sentences []Sentence `json:"sentences"`
}

// Verify checks each sentence of a draft against the index. It runs no language
// model.
func (e *Engine) Verify(ctx context.Context, req VerifyRequest) (*VerifyResult, error) {
	if len(req.Text) > MaxDraft {
		return nil, invalid("the draft is over the limit of %d bytes: check it in parts", MaxDraft)
	}
	claims := claimsOf(req.Text)
	if len(claims) == 0 {
		return nil, invalid("the draft has no sentence to check")
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*VerifyResult, error) {
		return c.verify(ctx, e.view(req.Scope), claims)
	})
}

func (c *call) verify(ctx context.Context, view *index.View, claims []string) (*VerifyResult, error) {
	run, result := c.run(ctx, view, ""), &VerifyResult{}
	run.Emit = func(step.Event) {}
	for i, claim := range claims {
		c.emit(Event{Stage: step.StageJudge, Done: int64(i), Total: int64(len(claims))})
		sentence, err := verifyClaim(ctx, run, claim)
		if err != nil {
			return nil, err
		}
		result.Sentences = append(result.Sentences, sentence)
	}
	return result, ctx.Err()
}

func verifyClaim(ctx context.Context, run *step.Run, claim string) (Sentence, error) {
	if utf8.RuneCountInString(claim) > MaxQuestion {
		return Sentence{Text: claim, Verdict: Unchecked, Reason: "it is too long for the judge", Citations: []Citation{}}, nil
	}
	const candidates, judged = 8, 3
	passages, err := run.Retrieve(ctx, index.Query{Text: claim, K: candidates})
	if err == nil {
		err = run.Order(ctx, claim, passages)
	}
	if err != nil {
		return Sentence{}, err
	}
	sentence, err := run.Verify(ctx, claim, passages[:min(judged, len(passages))])
	return sentenceOf(ctx, run.View, sentence), err
}

var (
	heading  = regexp.MustCompile(`^#{1,6} `)
	listMark = regexp.MustCompile(`^(?:[-*+•>]|\d{1,3}[.)])\s+`)
)

func claimsOf(draft string) (claims []string) {
	for _, span := range text.Sentences(draft) {
		s := draft[span.Start:span.End]
		if !heading.MatchString(s) && len(text.Words(s)) > 0 {
			claims = append(claims, strings.Join(strings.Fields(listMark.ReplaceAllString(s, "")), " "))
		}
	}
	return claims
}
