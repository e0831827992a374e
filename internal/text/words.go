package text

import "unicode"

// Words returns the folded words of s, without punctuation. In scripts that are
// written without spaces, each character is a word.
func Words(s string) (words []string) {
	s = Fold(s)
	start := -1
	end := func(i int) {
		if start >= 0 {
			words, start = append(words, s[start:i]), -1
		}
	}
	for i, r := range s {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			end(i)
			words = append(words, string(r))
		case !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			end(i)
		case start < 0:
			start = i
		}
	}
	end(len(s))
	return words
}
