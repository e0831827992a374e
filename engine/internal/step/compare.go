package step

import (
	"context"
	"fmt"
	"strings"

	"github.com/gloss/gloss/engine/internal/verify"
)

// compare has the generator give the value of each side, and word the answer that
// follows from them.
func (g *Reading) compare(ctx context.Context) (Draft, error) {
	values, err := g.writeLine(ctx, "values", 2*shortTokens)
	winner := verify.Compare(g.Question, values.Text)
	// It tends to name the two authors, say, where the question names their books.
	if side := verify.FirstSide(g.Question); err == nil && winner == "" && side != "" {
		values, err = g.carryOn(ctx, "values", side+" =", 2*shortTokens)
		winner = verify.Compare(g.Question, values.Text)
	}
	if err != nil || winner == "" {
		return Draft{}, err
	}
	listed := strings.ReplaceAll(values.Text, " =", ":")
	if reply := verify.Whether(g.Question, winner); reply != "" {
		g.data.Values, g.data.Short = values.Text, reply
		g.data.Answer = fmt.Sprintf("%s, so %s.", listed, reply)
		return Draft{Prose: g.data.Answer, Short: reply, Probability: leastSure(values), Compared: true}, nil
	}
	g.data.Values, g.data.Short = values.Text, winner
	answer, err := g.carryOn(ctx, "answer", winner, shortTokens)
	g.data.Answer = answer.Text
	prose := fmt.Sprintf("%s (%s).", strings.TrimRight(g.data.Answer, ".。"), listed)
	return Draft{Prose: prose, Short: g.data.Short, Probability: leastSure(values), Compared: true}, err
}
