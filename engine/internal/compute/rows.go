package compute

import (
	"cmp"
	"slices"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/match"
)

// OpenTable returns the header of a table that some evidence is in, if the question singles out
// no one row of it among those found, and otherwise "". A total would then be the model's own
// tally of the few rows that it read, even if some cell happens to hold the same.
func OpenTable(question string, rests []evidence.Sentence, found []*evidence.Passage) (header string) {
	likeness := likenessTo(question)
	for _, own := range rests {
		beside := slices.ContainsFunc(rests, func(s evidence.Sentence) bool {
			return s.Table != nil && s.Header == own.Header && likeness(s) > likeness(own)
		})
		if own.Table != nil && !beside && slices.ContainsFunc(evidence.SentencesOf(append(slices.Clip(found), own.Passage)), func(s evidence.Sentence) bool {
			return s.Table != nil && s.Header == own.Header && !s.Overlaps(own.Citation) && likeness(s) >= likeness(own)
		}) {
			return cmp.Or(own.Header, own.Text())
		}
	}
	return ""
}

// RowToTotal returns the row among some passages that is most like a question. It is not ok if
// there is none, or if a total or a sentence is more like it: that may state the answer.
func RowToTotal(question string, passages []*evidence.Passage) (_ evidence.Sentence, ok bool) {
	likeness, sentences := likenessTo(question), evidence.SentencesOf(passages)
	if len(sentences) == 0 {
		return evidence.Sentence{}, false
	}
	best := slices.MaxFunc(sentences, func(a, b evidence.Sentence) int { return likeness(a) - likeness(b) })
	_, total := best.Passage.Blocks.At(index.Total, best.Passage.Start+best.Start)
	return best, best.Table != nil && !total
}

// likenessTo returns a count of the question's terms that a sentence has, with its header.
func likenessTo(question string) func(evidence.Sentence) int {
	asked := match.Subject(question)
	return func(s evidence.Sentence) int { return asked.Shared(match.TermsOf(s.Header + s.Text())) }
}
