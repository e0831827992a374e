package verify

import (
	"context"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/models"
)

// Rivals returns up to two sentences that may answer a question otherwise than own does. The judge
// calls a like fact about another subject a contradiction too, so it sees only the sentences
// that have nearly every word which own shares with the question.
func Rivals(ctx context.Context, e env.Env, question string, own evidence.Sentence, among []evidence.Sentence) (rivals []evidence.Sentence, _ error) {
	defer e.Trace.Enter(trace.Judge)()
	asked, said := match.Subject(question), evidence.Join([]evidence.Sentence{own})
	subject := asked.Less(asked.Less(match.TermsOf(own.Spelt())))
	var like []evidence.Sentence
	var pairs []models.Pair
	for _, s := range among {
		other := evidence.Join([]evidence.Sentence{s})
		terms := match.TermsOf(other)
		if s.Passage != own.Passage && subject.Shared(match.TermsOf(s.Spelt())) >= min(2, len(asked)) && subject.Share(terms) >= 0.8 && asked.Shared(terms) >= asked.Shared(match.TermsOf(said))-1 {
			like, pairs = append(like, s), append(pairs, models.Pair{A: s.Spelt(), B: own.Spelt()})
		}
	}
	if pairs == nil {
		return nil, nil
	}
	results, err := e.Models.Judge(ctx, evidence.English(question, evidence.Passages(append(like, own))), pairs)
	for i, r := range results {
		if r.Contradict > 0.5 && len(rivals) < 2 {
			rivals = append(rivals, like[i])
		}
	}
	return rivals, err
}
