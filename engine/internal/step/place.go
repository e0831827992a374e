package step

import (
	"context"
	"strings"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/text"
)

// upToDate returns an answer as far as its short form, if that is a date, and otherwise "".
func upToDate(answer, short string) string {
	date := strings.TrimSuffix(short, ".")
	before, _, found := strings.Cut(answer, date)
	// Four digits may as well be a room's.
	if !found || !isDate(date) || len(date) == 4 && !strings.HasSuffix(before, " in ") {
		return ""
	}
	return before + date
}

func isDate(s string) bool {
	_, err := text.ParseDate(s)
	return err == nil
}

// addPlace mends an answer that says when, to a question that asks where, by having the
// generator go on from the date. The place is empty if it gives none.
func (g *Reading) addPlace(ctx context.Context, when string) (prose, place lm.Reply, err error) {
	opening := when + " in"
	prose, err = g.carryOn(ctx, "answer", opening, shortTokens)
	if words := bare(strings.TrimSpace(strings.TrimPrefix(prose.Text, opening))); !isDate(words) {
		place = lm.Reply{Text: words, LogProbs: prose.LogProbs}
	}
	return prose, place, err
}
