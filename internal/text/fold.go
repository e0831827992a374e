// Package text finds the sentences of a text and folds text for comparing.
package text

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plain spells the letters that Unicode does not decompose.
var plain = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ħ': "h", 'ı': "i", 'ß': "ss", 'æ': "ae", 'œ': "oe", 'ς': "σ",
}

// simplifiedPairs is OpenCC's table of characters: each Traditional one, then its
// usual Simplified form. third_party has its licence.
//
//go:embed simplified.txt
var simplifiedPairs string

var simplified = sync.OnceValue(func() map[rune]rune {
	m := map[rune]rune{}
	for pair := range strings.FieldsSeq(simplifiedPairs) {
		runes := []rune(pair)
		m[runes[0]] = runes[1]
	}
	return m
})

// Fold returns s in NFKC, lower case and Simplified Chinese, without the accents
// of Latin letters. Other scripts keep their marks, which often tell words apart.
// Offsets into the result are not offsets into s.
func Fold(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(s)
	}
	var b strings.Builder
	b.Grow(len(s))
	latin := false
	for _, r := range norm.NFKD.String(s) {
		if !unicode.Is(unicode.Mn, r) {
			latin = unicode.Is(unicode.Latin, r)
		} else if latin {
			continue
		}
		r = unicode.ToLower(r)
		if p, ok := plain[r]; ok {
			b.WriteString(p)
		} else if r >= 0x3400 {
			b.WriteRune(cmp.Or(simplified()[r], r))
		} else {
			b.WriteRune(r)
		}
	}
	return norm.NFC.String(b.String())
}
