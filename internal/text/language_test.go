package text

import (
	"strings"
	"testing"
)

func TestLanguages(t *testing.T) {
	for _, c := range []struct {
		s                string
		english, chinese bool
	}{
		{"Who maintains the pump?", true, false},
		{strings.Repeat("QUJDREVG+ab/ ", 50), true, false},
		{"| Jürgen Köhler | München |\n| Ángel Muñoz | Córdoba |\n| Zoë Lefèvre | Besançon |", true, false},
		{"ERR-0417", true, false},
		{"Jérôme Lefèvre de Châteauroux (né à Besançon) is the director of Les Étés Perdus.", true, false},
		{"Die Pumpe muss jedes Jahr vor dem ersten Frost entleert und gründlich gereinigt werden.", false, false},
		{"Halden P-40 水泵的保修期是多久？", false, true},
		{"ポンプの保証期間は何年ですか", false, false},
		{"Какой срок гарантии?", false, false},
	} {
		if English(c.s) != c.english || Chinese(c.s) != c.chinese {
			t.Errorf("%q: English %v, Chinese %v", c.s, English(c.s), Chinese(c.s))
		}
	}
}

func TestLanguageOfAQuestion(t *testing.T) {
	for question, want := range map[string]string{
		"Wer wartet die Pumpe?": "German", "Was ist das Drehmoment der Schraube?": "German", "Was the pump serviced?": "English",
		"Quelle est la garantie ?": "French", "¿Cuánto dura la garantía?": "Spanish", "Who directed Die Hard?": "English",
		"Did Ludwig Mies van der Rohe design it?": "English", "保修期多久？": "Chinese", "ポンプの保証期間は何年ですか": "Japanese",
		"The city of Kazan (Russian: Казань; Tatar: Казан) is the capital of the region.": "English",
	} {
		if got := Language(question); got != want {
			t.Errorf("%q is taken for %q, want %s", question, got, want)
		}
	}
}
