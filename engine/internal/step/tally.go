package step

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
)

// countsRows reports whether a count or a sum rests on a table in which the question
// singles out no one row. Its number would then be the model's own tally of the few
// rows that it read, even if some cell happens to hold the same.
func countsRows(question string, quotes []verify.Quote, passages []*Passage) bool {
	isRow := func(s string) bool { return strings.HasPrefix(s, "|") }
	if !slices.ContainsFunc(quotes, func(q verify.Quote) bool { return isRow(passages[q.Source].Text[q.Start:]) }) {
		return false
	}
	best, rows, asked := 0, 0, text.Words(question)
	for _, p := range passages {
		header := ""
		for line := range strings.Lines(p.Text) {
			if !isRow(line) {
				header = ""
			} else if header == "" {
				header = line
			} else if match := shared(asked, text.Words(header+line)); match > best {
				best, rows = match, 1
			} else if match == best {
				rows++
			}
		}
	}
	return rows > 1
}

func shared(words, others []string) (n int) {
	for _, word := range words {
		if slices.Contains(others, word) {
			n++
		}
	}
	return n
}
