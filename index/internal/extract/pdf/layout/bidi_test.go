package layout

import (
	"math/rand/v2"
	"testing"
)

func TestArabicAndHebrewComeOutInReadingOrder(t *testing.T) {
	// Each key has a line's letters as they stand, from left to right.
	for standing, want := range map[string]string{
		"\u05dd\u05d9\u05de\u05d9 30 \u05da\u05d5\u05ea":          "תוך 30 ימים",
		"\u05dc\u05e9 PDF 1.5 \u05e5\u05d1\u05d5\u05e7":           "קובץ PDF 1.5 של",
		"\u0644\u0627\u064a\u0631 1,250 \u063a\u0644\u0628\u0645": "مبلغ 1,250 ريال",
		"\ufeaa\ufed8\ufecb":                  "عقد",
		"the word \u05d6\u05d5\u05d7 is here": "the word חוז is here",
	} {
		var glyphs []Glyph
		for i, r := range []rune(standing) {
			if r != ' ' {
				glyphs = append(glyphs, glyph(string(r), 100+5*float64(i), 50, 5))
			}
		}
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(glyphs), func(i, j int) { glyphs[i], glyphs[j] = glyphs[j], glyphs[i] })
		if got := written(glyphs, nil); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
