package keyword

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	bleve "github.com/blevesearch/bleve_index_api"

	"github.com/gloss/gloss/internal/text"
)

// Terms is a set of terms.
type Terms map[string]bool

// Add adds the terms that Blank looks up in s.
func (t Terms) Add(s string) {
	for _, terms := range spans(s) {
		for _, term := range terms {
			t[term] = true
		}
	}
}

// AddShared adds those of among that a passage with the text s has.
func (t Terms) AddShared(among Terms, s string) {
	for _, term := range passageTerms(s) {
		if among[term] {
			t[term] = true
		}
	}
}

// DropHeld takes out of t the terms that some passage in the index has.
func (x *Index) DropHeld(ctx context.Context, t Terms) error {
	return x.read(ctx, func(r bleve.IndexReader, _ State) error {
		for term := range t {
			reader, err := r.TermFieldReader(ctx, []byte(term), termsField, false, false, false)
			if err != nil {
				return err
			}
			first, err := reader.Next(nil)
			if reader.Close(); err != nil {
				return err
			} else if first != nil {
				delete(t, term)
			}
		}
		return nil
	})
}

// Blank puts "…" in place of each word or code of s, and each pair of characters of an
// unspaced script, that has one of the terms.
func (t Terms) Blank(s string) string {
	var out strings.Builder
	done := 0
	for at, terms := range spans(s) {
		if slices.ContainsFunc(terms, func(term string) bool { return t[term] }) {
			if at.start > done || done == 0 {
				out.WriteString(s[done:at.start] + "…")
			}
			done = at.end
		}
	}
	return out.String() + s[done:]
}

type span struct{ start, end int }

// spans yields, with their terms, each pair of unspaced characters and each run of words that no
// space parts. Function words have no terms.
func spans(s string) iter.Seq2[span, []string] {
	return func(yield func(span, []string) bool) {
		var runs []span
		var last span // the last unspaced character
		for at, word := range Words(s) {
			first, _ := utf8.DecodeRuneInString(word)
			now, n := span{at, at + len(word)}, len(runs)
			switch {
			case Unspaced(first):
				if last.end == at && at > 0 {
					runs = append(runs, span{last.start, now.end})
				}
				last = now
			case n > 0 && runs[n-1].end > last.end && !strings.ContainsFunc(s[runs[n-1].end:at], unicode.IsSpace):
				runs[n-1].end = now.end
			default:
				runs = append(runs, now)
			}
		}
		for _, run := range runs {
			folded := text.Fold(s[run.start:run.end])
			terms := wordTerms(folded, false)
			for _, id := range identifiers(folded) {
				terms = append(terms, identifierTerm(id))
			}
			if !yield(run, terms) {
				return
			}
		}
	}
}
