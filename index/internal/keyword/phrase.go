package keyword

import (
	"strings"

	"github.com/gloss/gloss/internal/text"
)

// phraseCandidates is how many of the best passages that have all of a query's terms are read,
// to see whether they have its very words. The postings hold no positions.
const phraseCandidates = 100

// phraseOf returns a text's words, each between spaces, without their case, accents and punctuation.
func phraseOf(s string) string {
	var phrase strings.Builder
	for _, word := range Words(text.Fold(s)) {
		phrase.WriteString(" " + word)
	}
	return phrase.String() + " "
}

// markPhrases counts the whole query as one more exact match of the hits that hold it.
func markPhrases(hits []Hit, q Query) error {
	phrase := phraseOf(q.Text)
	if strings.Count(phrase, " ") < 3 || len(hits) == 0 {
		return nil
	}
	ids := make([]int64, len(hits))
	for i, h := range hits {
		ids[i] = h.ID
	}
	texts, err := q.Texts(ids)
	for i, h := range hits {
		if strings.Contains(phraseOf(texts[h.ID]), phrase) {
			hits[i].Exact++
		}
	}
	return err
}
