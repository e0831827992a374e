package step

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// checkWritten judges what the generator wrote. The judge is unreliable across languages,
// so a claim whose evidence is in another is translated and judged again. The translator
// sees no passage, from which it could mend the claim.
func (r *Run) checkWritten(ctx context.Context, claims []verify.Claim, passages []*Passage) ([]verify.Finding, error) {
	findings, err := r.check(ctx, claims, passages)
	if err != nil {
		return nil, err
	}
	var foreign []int
	var requests []lm.Request
	for i, f := range findings {
		if len(f.Quotes) == 0 {
			continue
		}
		into := text.Language(passages[f.Quotes[0].Source].Text)
		if into != "" && !slices.Contains([]string{text.Language(r.Question), text.Language(claims[i].Text)}, into) {
			request := r.prompt("translate", "translation", prompt.Data{Answer: claims[i].Text, Into: into})
			request.Max, request.Stop = proseTokens, []string{"\n"}
			foreign, requests = append(foreign, i), append(requests, request)
		}
	}
	if foreign == nil {
		return findings, nil
	}
	replies, err := r.generate(ctx, models.Generator, requests...)
	if err != nil {
		return nil, err
	}
	var translated []verify.Claim
	for k, i := range foreign {
		translated = append(translated, verify.Claim{Text: strings.TrimSpace(replies[k].Text), Given: claims[i].Given})
	}
	again, err := r.check(ctx, translated, passages)
	for k, f := range again {
		if i := foreign[k]; f.Verdict != verify.Supported || verify.Mismatch(claims[i], sourcesOf(passages), f.Quotes) == "" {
			findings[i] = f
		}
	}
	return findings, err
}
