package step

import (
	"context"
	"regexp"
	"strings"

	"github.com/gloss/gloss/internal/text"
)

const (
	proseTokens = 128
	shortTokens = 32
)

// Draft is an answer that has not been judged. It is empty if the generator
// found none.
type Draft struct{ Prose, Short string }

var unknown = regexp.MustCompile(`(?i)^(?:unknown|none|n/a|not (?:mentioned|specified|stated|given|provided|found|known)|未知|不知道|不详|未提及)?[.。]?$|^unknown\b`)

// Answer has the generator answer in prose, and then as briefly as it can.
func (g *Reading) Answer(ctx context.Context) (Draft, error) {
	defer g.begin(StageAnswer)()
	prose, err := g.writeLine(ctx, "answer", proseTokens)
	if err != nil || unknown.MatchString(prose.Text) {
		return Draft{}, err
	}
	if spans := text.Sentences(prose.Text); prose.Cut && len(spans) > 1 {
		prose.Text = prose.Text[:spans[len(spans)-2].End]
	}
	g.data.Answer = prose.Text
	short, err := g.writeLine(ctx, "short", shortTokens)
	if err != nil || unknown.MatchString(short.Text) {
		return Draft{}, err
	}
	g.data.Short = short.Text
	return Draft{Prose: prose.Text, Short: bare(short.Text)}, nil
}

// AnswerBriefly has the generator write only the short answer.
func (g *Reading) AnswerBriefly(ctx context.Context) (string, error) {
	defer g.begin(StageAnswer)()
	short, err := g.writeLine(ctx, "answer", shortTokens)
	return short.Text, err
}

// bare drops a short answer's full stop, unless it ends an abbreviation.
func bare(short string) string {
	if trimmed := strings.TrimRight(short, ".。"); !strings.Contains(trimmed, ".") || len(trimmed) > 12 {
		return trimmed
	}
	return short
}

// Rewrite has the generator write a query for what its note lacks.
func (g *Reading) Rewrite(ctx context.Context) (string, error) {
	defer g.begin(StageRewrite)()
	query, err := g.writeLine(ctx, "search", shortTokens)
	return query.Text, err
}
