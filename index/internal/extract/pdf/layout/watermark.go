package layout

import (
	"math"
	"slices"
	"strings"
)

// withoutWatermarks drops the faint text that is slanted, very large, or repeated in type larger than the page's.
func withoutWatermarks(glyphs []Glyph) []Glyph {
	types := sizes{}
	var runs [][2]int // of faint glyphs on one line
	for i, g := range glyphs {
		if n := len(runs) - 1; !g.Faint {
			types[g.Size]++
		} else if n >= 0 && runs[n][1] == i && math.Hypot(g.X-glyphs[i-1].X, g.Y-glyphs[i-1].Y) < 2*g.Size {
			runs[n][1]++
		} else {
			runs = append(runs, [2]int{i, i + 1})
		}
	}
	if len(runs) == 0 || len(types) == 0 {
		return glyphs
	}
	body, texts, repeats := types.body(), make([]string, len(runs)), map[string]int{}
	for i, run := range runs {
		var text strings.Builder
		for _, g := range glyphs[run[0]:run[1]] {
			text.WriteString(g.Text)
		}
		texts[i] = text.String()
		repeats[texts[i]]++
	}
	glyphs = slices.Clone(glyphs)
	for i, run := range runs {
		g := glyphs[run[0]]
		if g.Turn == Slanted || g.Size >= max(3*body, 30) || hasWord(texts[i]) && (repeats[texts[i]] >= 3 && g.Size > 1.1*body || repeats[texts[i]] >= 6 && g.Translucent) {
			clear(glyphs[run[0]:run[1]])
		}
	}
	return slices.DeleteFunc(glyphs, func(g Glyph) bool { return g.Size == 0 })
}

// withoutLineNumbers drops the numbers that count the lines of a transcript or a pleading, in
// either margin. Those of a table or a list do not cut sentences apart.
func withoutLineNumbers(spans []span) []span {
	const least = 4
	rows := rowsOf(spans)
	for _, side := range []func(row) int{func(row) int { return 0 }, func(r row) int { return len(r) - 1 }} {
		var numbers []span
		last, lastRow, steady, runOn, lines := 0, 0, 0, 0, 0
		for i, r := range rows {
			s := r[side(r)]
			if len(s.text) > 4 || strings.Trim(s.text, "0123456789") != "" || s.table != nil || len(numbers) > 0 && math.Abs(s.X1-numbers[0].X1) > 1.5*s.Size {
				continue
			}
			if n := value(s.text); len(numbers) > 0 && (n == last+1 || n == last+5 && i > lastRow+2) {
				steady++
			}
			numbers, last, lastRow = append(numbers, s), value(s.text), i
			if rest := slices.DeleteFunc(slices.Clone(r), func(o span) bool { return o == s }); len(rest) == 0 {
				runOn++
			} else if text := rest.line().text; slices.ContainsFunc(rest, long) && !figureLike(rest[len(rest)-1].text) {
				if lines++; isLower(text) || wide(final(text)) && !endsSentence(text) && rest.line().Width() > 20*s.Size {
					runOn++
				}
			}
		}
		if len(numbers) >= least && 5*steady >= 4*(len(numbers)-1) && lines > 0 && 10*runOn >= 3*len(numbers) {
			return slices.DeleteFunc(spans, func(s span) bool { return slices.Contains(numbers, s) })
		}
	}
	return spans
}
