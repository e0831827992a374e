package verify

import (
	"context"
	"maps"

	"github.com/gloss/gloss/models"
)

// A Dispute is a supported claim that other sentences of the sources may contradict.
type Dispute struct {
	Claim    string
	Short    string // the words of the claim that answer the question
	Evidence Quote  // where those stand
	About    string // text that names the claim's subject, such as the question
}

// FunctionWords say nothing of a subject.
const FunctionWords = `a an the of in on at to for from by with as and or is are was were be been has have had do does did it its this that
	what which who when where how much many must may can shall will should not no
	的 了 是 在 和 为 有 吗 么 什 多 少 哪 不 时 候 谁`

var functionWords = termsOf(FunctionWords)

// Find returns up to two sentences that contradict the claim. The judge calls a like fact
// about another subject a contradiction too, so it sees only the sentences that have nearly
// every word that the evidence shares with About.
func (d Dispute) Find(ctx context.Context, judge Judge, sources []Source) (against []Quote, _ error) {
	subject, about, short := termsOf(Join(sources, []Quote{d.Evidence})), termsOf(d.About), termsOf(d.Short)
	maps.DeleteFunc(subject, func(t string, _ bool) bool { return !about[t] || short[t] || functionWords[t] })
	var rivals []Quote
	var pairs []models.Pair
	for _, s := range newCorpus(sources).sentences {
		shared, premise := 0, Join(sources, []Quote{s.Quote})
		for t := range subject {
			if s.terms[t] {
				shared++
			}
		}
		own := s.Source == d.Evidence.Source && s.Start < d.Evidence.End && d.Evidence.Start < s.End
		if !own && shared >= 2 && shared*5 >= len(subject)*4 && Overlap(d.Short, premise) < 1 {
			rivals, pairs = append(rivals, s.Quote), append(pairs, models.Pair{A: premise, B: d.Claim})
		}
	}
	if pairs == nil {
		return nil, nil
	}
	results, err := judge(ctx, pairs)
	for i, r := range results {
		if r.Contradict > 0.9 && len(against) < 2 {
			against = append(against, rivals[i])
		}
	}
	return against, err
}
