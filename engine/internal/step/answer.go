package step

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
)

const (
	proseTokens = 128
	shortTokens = 32
)

// Draft is an answer that has not been judged. It is empty if the generator
// found none.
type Draft struct {
	Prose, Short string
	// Probability is the generator's, of the answer's least likely token; NaN if it does not tell.
	Probability float64
	// Compared says that the program chose Short, by the values that Prose ends with.
	Compared bool
}

var unknown = regexp.MustCompile(`(?i)^(?:unknown|none|n/a|not (?:mentioned|specified|stated|given|provided|found|known)|未知|不知道|不详|未提及)?[.。]?$|^unknown\b`)

// Answer has the generator answer in prose, and then as briefly as it can.
func (g *Reading) Answer(ctx context.Context) (Draft, error) {
	defer g.begin(StageAnswer)()
	if g.name == Noted && verify.Weighs(g.Question) {
		if draft, err := g.compare(ctx); err != nil || draft.Compared {
			return draft, err
		}
	}
	prose, err := g.writeLine(ctx, "answer", proseTokens)
	if prose.Text = g.plain(prose.Text); err != nil || unknown.MatchString(prose.Text) {
		return Draft{}, err
	}
	if spans := text.Sentences(prose.Text); prose.Cut && len(spans) > 1 {
		prose.Text = prose.Text[:spans[len(spans)-2].End]
	}
	g.data.Answer = prose.Text
	short, err := g.shorten(ctx, prose)
	if when := upToDate(prose.Text, short.Text); when != "" && kind.WantsPlace(g.Question) {
		prose, short, err = g.addPlace(ctx, when)
		g.data.Answer = prose.Text
	}
	if err != nil || unknown.MatchString(short.Text) {
		return Draft{}, err
	}
	g.data.Short = short.Text
	draft := Draft{Prose: prose.Text, Short: bare(short.Text), Probability: leastSure(prose, short)}
	// A few bare words claim nothing that could be judged, so the note's fact speaks for them.
	if verify.Overlap(draft.Prose, draft.Short) > 0.7 {
		facts := keyFacts(g.data.Notes)
		if i := slices.IndexFunc(facts, func(fact string) bool { return verify.Overlap(draft.Short, fact) == 1 }); i >= 0 {
			draft.Prose = facts[i]
		}
	}
	return draft, nil
}

// The passages' numbers are the prompt's, and mean nothing to a reader.
var ownCitation = regexp.MustCompile(`(?i)(?:according to (?:passage )?|根据(?:段落)?)\[\d+\][,，]? ?| \[\d+\](?:\[\d+\])*`)

// plain returns an answer without an echo of the question, which a judge may well pass, and
// without the generator's own citations.
func (g *Reading) plain(prose string) string {
	if strings.HasSuffix(g.Question, "?") || strings.HasSuffix(g.Question, "？") {
		prose = strings.TrimPrefix(prose, g.Question)
	}
	return strings.TrimSpace(ownCitation.ReplaceAllString(prose, ""))
}

var yesOrNo = regexp.MustCompile(`^(Yes|No)[,.]|, so (yes|no)\.$`)

// shorten picks out the words that were asked for. The generator is better at that away
// from the passages.
func (g *Reading) shorten(ctx context.Context, prose lm.Reply) (lm.Reply, error) {
	if m := yesOrNo.FindStringSubmatch(prose.Text); m != nil {
		return lm.Reply{Text: strings.ToLower(m[1] + m[2]), LogProbs: prose.LogProbs}, nil
	}
	short, err := g.line(ctx, g.prompt("short", "short", g.data), shortTokens)
	if spans := text.Sentences(prose.Text); short.Cut && len(spans) > 0 {
		short.Text = prose.Text[:spans[0].End] // no few words will do
	}
	return short, err
}

// leastSure returns the probability of the least likely token of some replies, or NaN.
func leastSure(replies ...lm.Reply) float64 {
	least := 0.0
	for _, reply := range replies {
		if reply.LogProbs == nil {
			return math.NaN()
		}
		least = min(least, slices.Min(reply.LogProbs))
	}
	return math.Exp(least)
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
	query, err := g.line(ctx, g.varied(g.request("search")), shortTokens)
	return query.Text, err
}
