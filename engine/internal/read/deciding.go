package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/match"
)

func termsOf(sentences ...evidence.Sentence) match.Terms {
	return match.TermsOf(evidence.Join(sentences))
}

// deciding returns the sentences that a claim rests on, in the order of their numbers. A small
// model points at more than it uses, or beside the sentence that it copies its answer from. And
// a sentence may lean on an earlier one.
func (r Reading) deciding(c verify.Claim) []evidence.Sentence {
	if len(r.sentences) == 0 {
		return nil
	}
	answer, said := match.Subject(c.Answer), match.Subject(c.Text)
	if match.YesOrNo(c.Answer) {
		answer = said.Less(match.TermsOf(c.Question))
	}
	better := func(a, b evidence.Sentence) int {
		return cmp.Or(answer.Shared(termsOf(a))-answer.Shared(termsOf(b)), said.Shared(termsOf(a))-said.Shared(termsOf(b)))
	}
	holder := slices.MaxFunc(r.sentences, better)
	if c.Rests != nil && answer.Share(termsOf(holder)) < answer.Share(termsOf(c.Rests...))+0.3 {
		holder = slices.MaxFunc(c.Rests, better)
	}
	rests, asked := []evidence.Sentence{holder}, match.Subject(c.Question)
	for _, s := range c.Rests {
		known := termsOf(rests...)
		bridges := asked.Less(known).Shared(termsOf(s)) > 0 && linked(s, rests)
		if adds := said.Less(known); bridges || answer.Less(known).Shared(termsOf(s)) > 0 || adds.Shared(termsOf(s)) >= 2 && adds.Share(termsOf(s)) >= 0.3 {
			rests = append(rests, s)
		}
	}
	for _, item := range itemsOf(c.Answer) {
		if s, found := holding(item, r.sentences); found && r.data.List && match.Subject(item).Share(termsOf(rests...)) < 1 {
			rests = append(rests, s)
		}
	}
	lacking := asked.Less(termsOf(rests...))
	link := slices.MaxFunc(r.sentences, func(a, b evidence.Sentence) int { return lacking.Shared(termsOf(a)) - lacking.Shared(termsOf(b)) })
	if len(rests) < 3 && lacking.Shared(termsOf(link)) >= 2 && lacking.Share(termsOf(link)) >= 0.5 && linked(link, rests) {
		rests = append(rests, link)
	}
	return slices.DeleteFunc(slices.Clone(r.sentences), func(s evidence.Sentence) bool { return !slices.Contains(rests, s) })
}

// linked reports whether a sentence comes earlier in the passage of some others, or one of them
// names the other's document.
func linked(s evidence.Sentence, others []evidence.Sentence) bool {
	names := func(a, b evidence.Sentence) bool {
		title, _, _ := strings.Cut(b.Passage.Title, " (")
		return a.Passage.Doc != b.Passage.Doc && match.Overlap(title, a.Text()) > 0.6
	}
	return slices.ContainsFunc(others, func(o evidence.Sentence) bool {
		return o.Passage == s.Passage && s.Start < o.Start && s.Table == nil || names(s, o) || names(o, s)
	})
}
