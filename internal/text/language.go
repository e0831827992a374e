package text

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

// English reports whether an English-only model can read s. Text that is too
// short to tell counts as English if it is in Latin letters.
func English(s string) bool {
	if shareOf(s, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }) > 0.15 {
		return false
	}
	// Names, codes and encoded data are in no language, and would fool the detector.
	words := plainWord.FindAllString(s, 200)
	if len(words) < 8 || englishWords(words) {
		return true
	}
	info := whatlanggo.Detect(strings.Join(words, " "))
	return info.Lang == whatlanggo.Eng || !info.IsReliable()
}

var plainWord = regexp.MustCompile(`\s\p{Ll}{2,20}\b`)

// Chinese reports whether s is written in Chinese, Latin names aside.
func Chinese(s string) bool {
	kana := shareOf(s, func(r rune) bool { return unicode.In(r, unicode.Hiragana, unicode.Katakana) })
	return kana == 0 && shareOf(s, func(r rune) bool { return unicode.Is(unicode.Han, r) }) > 0.15
}

// englishWords reports whether English's commonest words are common among these.
func englishWords(words []string) bool {
	n := 0
	for _, w := range words {
		switch w[1:] {
		case "the", "of", "and", "is", "to", "by", "with", "for", "from", "that", "which", "who", "what":
			n++
		}
	}
	return 10*n >= len(words)
}

// shareOf returns the share of the letters of s that match.
func shareOf(s string, match func(rune) bool) float64 {
	letters, matches := 0, 0
	for _, r := range s {
		if unicode.IsLetter(r) {
			letters++
			if match(r) {
				matches++
			}
		}
	}
	return float64(matches) / float64(max(letters, 1))
}
