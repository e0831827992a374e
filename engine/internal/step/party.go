package step

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

// maxNamesakes is the most of a template's documents that one party may have.
const maxNamesakes = 3

// partyDocuments returns the documents of each party that the question names: those
// made from the template, and others, such as amendments, that open with the same name.
// A question may also single out a document by what its passage says, such as a sum.
func (t *template) partyDocuments(ctx context.Context, known []document) (own []document, _ error) {
	asked := text.Words(t.Question)
	query := ""
	for _, word := range asked {
		switch {
		case t.words[word]:
			query += " "
		case text.Chinese(word):
			query += word
		default:
			query += " " + word + " "
		}
	}
	if strings.TrimSpace(query) == "" {
		return nil, nil
	}
	hits, err := t.View.Search(ctx, index.Query{Text: query, K: 30, Mode: index.Keyword})
	if err != nil {
		return nil, err
	}
	for _, d := range known {
		hits = append(hits, index.Hit{Passage: d[0]})
	}
	documents, err := t.load(ctx, passagesIn(hits))
	if err != nil {
		return nil, err
	}
	made := slices.DeleteFunc(slices.Clone(documents), func(d document) bool { return !d.holds(t.passage.Text) })
	for {
		name, bearers := t.longestName(asked, made)
		if name == nil || len(bearers) > maxNamesakes || own != nil && len(name) < 2 {
			break
		}
		own = append(own, bearers...)
		for _, d := range documents {
			if !d.holds(t.passage.Text) && t.bears(d, name) {
				own = append(own, d)
			}
		}
		clear(name) // from asked
	}
	if name, _ := t.longestName(asked, made); own == nil && name == nil && t.name(asked, t.passage.Text) != nil {
		own = append(own, t.loaded[t.passage.Doc])
	}
	return own, nil
}

// longestName returns the most words of a question that name any of the documents, and
// all the documents that they name.
func (t *template) longestName(asked []string, documents []document) (longest []string, bearers []document) {
	for _, d := range documents {
		if name := t.name(asked, d.heading()); len(name) > len(longest) {
			longest, bearers = name, []document{d}
		} else if name != nil && slices.Equal(name, longest) {
			bearers = append(bearers, d)
		}
	}
	return longest, bearers
}

func (t *template) bears(d document, name []string) bool {
	words := text.Words(d.heading())
	return len(t.name(name, d.heading())) >= min(len(name), 2) &&
		!slices.ContainsFunc(name, func(word string) bool { return !t.words[word] && !slices.Contains(words, word) })
}

// name returns the longest run of asked that s has too, and that is not all the template's.
// One Chinese character is no name, and nor is a verb that opens questions.
func (t *template) name(asked []string, s string) (longest []string) {
	words := text.Words(s)
	for i := range asked {
		for k := range words {
			n := 0
			for i+n < len(asked) && k+n < len(words) && asked[i+n] == words[k+n] {
				n++
			}
			run := asked[i : i+n]
			weak := n == 1 && (len([]rune(run[0])) < 2 || run[0] == "may" || run[0] == "will")
			if n > len(longest) && !weak && slices.ContainsFunc(run, func(word string) bool { return !t.words[word] }) {
				longest = run
			}
		}
	}
	return longest
}
