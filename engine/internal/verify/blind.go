package verify

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// blindCheck returns the generator's probability that a claim holds, or NaN if it gave neither
// a yes nor a no. The prompt is fresh, and has only the evidence, the question and the answer:
// a model that sees its own note agrees with it.
func blindCheck(ctx context.Context, e env.Env, c Claim, judged *models.Entailment) (float64, error) {
	if c.Key != nil {
		c.Rests = c.Key
	}
	if e.Models.SmallGenerator() {
		return standIn(ctx, e, c, judged)
	}
	data := prompt.Data{Source: evidence.Join(c.Rests), Question: c.Question, Short: c.Answer, Answer: c.Text}
	conversation := "check-quote"
	if c.Written() {
		conversation = "check-answer"
	} else if c.Basis == Stated {
		conversation, data.Question = "check-statement", c.Text
	} else if c.Basis == Queried {
		conversation, data.Source, data.Answer = "check-query", c.Query.Columns, c.Query.Words
	}
	data.Lacking = lacking(data.Question, data.Source)
	reply, err := e.Reply(ctx, env.Call{Prompt: conversation, Cue: "check", Data: data}.Among("Yes", "No"))
	if err != nil || reply.Probs[0]+reply.Probs[1] == 0 {
		return math.NaN(), err
	}
	if c.Denies() {
		return reply.Probs[1], nil
	}
	return reply.Probs[0], nil
}

// standIn is the blind check without the generator: the judge must find the claim in its
// evidence, and the cross-encoder must find that this bears on the question.
func standIn(ctx context.Context, e env.Env, c Claim, judged *models.Entailment) (belief float64, _ error) {
	if c.Denies() {
		return 0, nil
	}
	if belief = 1; judged != nil && judged.Unjudged == "" {
		belief = judged.Entail
	}
	if c.Basis == Stated {
		return belief, nil
	}
	scores, err := e.Models.Score(ctx, english(c), []models.Pair{{A: c.Question, B: evidence.Join(c.Rests)}})
	if err != nil {
		return 0, err
	}
	return min(belief, calibration.Probability(float64(scores[0]))), nil
}

// Confirmed reports whether the blind check let a claim through. With no question to go by, the
// generator doubts many a true statement, but is surer against one that has another action.
func (b Basis) Confirmed(checks calibration.Checks) bool {
	if b == Stated {
		return checks[calibration.SelfCheck] >= 0.25
	}
	return checks[calibration.SelfCheck] >= 0.5
}

// lacking lists the first words of a question that its source does not have, or "-". A small
// model overlooks that "cleans" is not "built" until it is shown where they differ. A Chinese
// character counts only beside its neighbour. Across languages there is no list.
func lacking(question, source string) string {
	const most = 10
	if text.Chinese(question) != text.Chinese(source) || text.English(question) != text.English(source) {
		return ""
	}
	asked, terms, all := text.Words(question), match.TermsOf(source), " "+strings.Join(text.Words(source), " ")+" "
	paired := func(i int) bool {
		return i > 0 && i < len(asked) && strings.Contains(all, " "+asked[i-1]+" "+asked[i]+" ")
	}
	var words []string
	runsOn := false
	for i, word := range asked {
		chinese := text.Chinese(word)
		had := match.FunctionWord(word) || chinese && (paired(i) || paired(i+1)) || !chinese && match.TermsOf(word).Shared(terms) > 0
		switch {
		case had:
		case chinese && runsOn:
			words[len(words)-1] += word
		case chinese || !slices.Contains(words, word):
			words = append(words, word)
		}
		runsOn = chinese && !had
	}
	return cmp.Or(strings.Join(words[:min(len(words), most)], ", "), "-")
}
