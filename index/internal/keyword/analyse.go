package keyword

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/gloss/gloss/internal/text"
)

// maxTerm is how many bytes of a term count.
const maxTerm = 100

var stopWords = sync.OnceValue(func() analysis.TokenMap {
	words := analysis.NewTokenMap()
	_ = words.LoadBytes(en.EnglishStopWords) // reading from memory cannot fail
	return words
})

// IsStopWord reports whether a folded word is an English function word.
func IsStopWord(word string) bool { return stopWords()[word] }

// Unspaced reports whether r is of a script in which spaces do not delimit
// words. Korean counts, because its particles are joined to the word.
func Unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
		unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// Words yields the offset and text of each run of letters and digits in s. In
// unspaced scripts each character, with its marks, is a word.
func Words(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start, alone := -1, false
		for i, r := range s {
			if start >= 0 && r >= utf8.RuneSelf && unicode.IsMark(r) {
				continue
			}
			inWord := unicode.IsLetter(r) || unicode.IsNumber(r)
			if start >= 0 && (!inWord || alone || Unspaced(r)) {
				if !yield(start, s[start:i]) {
					return
				}
				start = -1
			}
			if inWord && start < 0 {
				start, alone = i, Unspaced(r)
			}
		}
		if start >= 0 {
			yield(start, s[start:])
		}
	}
}

// wordTerms returns the stems of the words of folded text, and for unspaced
// scripts each character and each pair of neighbours.
func wordTerms(folded string, keepStopWords bool) []string {
	var terms []string
	stemmer := snowballstem.NewEnv("")
	pairStart, pairEnd := -1, -1 // the last unspaced character
	for at, word := range Words(folded) {
		first, _ := utf8.DecodeRuneInString(word)
		switch {
		case Unspaced(first):
			terms = append(terms, clip(word))
			// A hard-wrapped line may end in the middle of a word.
			if pairEnd >= 0 && (at == pairEnd || folded[pairEnd:at] == "\n") {
				terms = append(terms, clip(folded[pairStart:pairEnd]+word))
			}
			pairStart, pairEnd = at, at+len(word)
		case word == "s" && (strings.HasSuffix(folded[:at], "'") || strings.HasSuffix(folded[:at], "’")):
		case keepStopWords || !IsStopWord(word):
			stemmer.SetCurrent(clip(word))
			english.Stem(stemmer)
			terms = append(terms, stemmer.Current())
		}
	}
	return terms
}

// passageTerms keeps stop words, so that "The Who" can be found.
func passageTerms(s string) []string {
	folded := text.Fold(s)
	terms := wordTerms(folded, true)
	for _, id := range identifiers(folded) {
		for _, form := range forms(id) {
			terms = append(terms, identifierTerm(form))
		}
	}
	return terms
}

func clip(term string) string {
	if len(term) <= maxTerm {
		return term
	}
	return strings.ToValidUTF8(term[:maxTerm], "")
}
