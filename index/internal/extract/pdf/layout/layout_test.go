package layout

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
)

func written(glyphs []Glyph, rules []Box) string {
	var p Page
	var b content.Builder
	p.Add(Box{X1: 600, Y1: 800}, glyphs, rules)
	Write(&b, []*Page{&p}, nil, func() {})
	return strings.TrimSpace(b.Document("").Text)
}

func glyph(text string, x, y, width float64) Glyph {
	return Glyph{Text: text, Box: Box{x, y - 8, x + width, y + 2}, X: x, Y: y, Style: Style{Size: 10}}
}

func TestLigaturesAndLooseAccents(t *testing.T) {
	got := written([]Glyph{glyph("ﬂ", 0, 50, 6), glyph("¨", 6, 50, 5), glyph("u", 6, 50, 5), glyph("ssig", 11, 50, 20)}, nil)
	if got != "flüssig" {
		t.Errorf("got %q", got)
	}
}

func TestHyphens(t *testing.T) {
	words := vocabulary{}
	words.add("A well-known fact")
	for lines, want := range map[string]string{
		"con-|struction": "construction", "well-|known": "well-known", "Ein-|und Ausgang": "Ein- und Ausgang",
		"10-|fold": "10-fold", "Anglo-|Saxon": "Anglo-Saxon", "so -|then": "so - then", "水泵|手册": "水泵手册", "펌프|설명서": "펌프 설명서",
	} {
		if got := words.join(strings.Split(lines, "|")); got != want {
			t.Errorf("%s gave %q, want %q", lines, got, want)
		}
	}
}

// FuzzNothingIsLost scatters text and rules, and wants every piece of text back.
func FuzzNothingIsLost(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	pieces := []string{"%", "7%", "Word %", "a long line of some words %", "1. Step %", "• item %", "水泵手册%", "שלום %"}
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		var glyphs []Glyph
		var rules []Box
		for i := range r.IntN(80) {
			text := strings.Replace(pieces[r.IntN(len(pieces))], "%", string(rune(0xac00+i)), 1)
			g := glyph(text, float64(100*r.IntN(5)+r.IntN(2)*r.IntN(40)), float64(12*r.IntN(20)), float64(4*len(text)))
			g.Size, g.Bold, g.Turn = float64(10+4*(r.IntN(9)/8)), r.IntN(9) == 0, r.IntN(5)*(r.IntN(9)/8)
			glyphs = append(glyphs, g)
		}
		for range r.IntN(3) * r.IntN(12) {
			x, y := float64(100*r.IntN(6)-2), float64(24*r.IntN(11)+2)
			rules = append(rules, Between(x, 2, x, y+24), Between(-2, y, x+100, y))
		}
		got := written(glyphs, rules)
		for i := range glyphs {
			if !strings.ContainsRune(got, rune(0xac00+i)) {
				t.Fatalf("%q is not in:\n%s", glyphs[i].Text, got)
			}
		}
	})
}
