package names

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/internal/text"
)

// A Mention is a run of a text's words that spells a key.
type Mention struct {
	Key      string
	From, To int // in words; To is past the last
	// Proper is false for a function word, and for words that could have a
	// capital and have none. Only a proper mention may mean a one-word name.
	Proper bool
}

// Mentions finds the keys that s spells, by rising From and then longest first.
// ceilings returns, for each string, the least key that is not below it, or "".
// Runs grow by a word in each call, for as long as some key starts with them.
func Mentions(s string, ceilings func([]string) ([]string, error)) ([]Mention, error) {
	var (
		words   []string
		proper  []bool
		growing []Mention
		found   []Mention
	)
	for _, w := range keyword.Words(s) {
		folded := text.Fold(w)
		caseless := !strings.ContainsFunc(w, unicode.IsLower) && strings.ContainsFunc(w, unicode.IsLetter)
		growing = append(growing, Mention{From: len(words), To: len(words)})
		words = append(words, folded)
		proper = append(proper, caseless || strings.ContainsFunc(w, unicode.IsUpper))
	}
	for len(growing) > 0 {
		prefixes := make([]string, len(growing))
		for i := range growing {
			m := &growing[i]
			m.Key += words[m.To]
			m.To++
			prefixes[i] = m.Key
		}
		keys, err := ceilings(prefixes)
		if err != nil {
			return nil, err
		}
		var next []Mention
		for i, m := range growing {
			if keys[i] == m.Key {
				m.Proper = proper[m.From] && !keyword.IsStopWord(m.Key)
				found = append(found, m)
			}
			if strings.HasPrefix(keys[i], m.Key) && m.To < len(words) {
				next = append(next, m)
			}
		}
		growing = next
	}
	slices.SortFunc(found, func(a, b Mention) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	return found, nil
}
