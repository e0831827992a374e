package content

import "strings"

// Symbols returns what a symbol font shows for a text. Such fonts put their signs
// in the places of letters, or 0xF000 above those: "m" is the μ of μm.
func Symbols(font, text string) string {
	var from, to string
	switch font {
	case "Symbol":
		from, to = "abcdefghiklmnopqrstuwxyzDFGLPQSWXY£¥¬®³´·¸¹»ÆÖå", "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤∞←→≥×•÷≠≈∅√∑"
	case "Wingdings":
		from, to = "üûþýxo¨qàèßç§l", "✓✗☑☒☒☐☐☐→→←←••"
	case "Wingdings 2":
		from, to = "POR£TS", "✓✗☑☐☒☒"
	case "ZapfDingbats":
		from, to = "345678", "✓✓✗✗✗✗"
	default:
		return text
	}
	return Translate(strings.Map(func(r rune) rune {
		if r >= 0xF020 && r <= 0xF0FF {
			return r - 0xF000
		}
		return r
	}, text), from, to)
}

// Translate replaces each character that is in from with the one at its place in to.
func Translate(text, from, to string) string {
	signs := []rune(to)
	return strings.Map(func(r rune) rune {
		if before, _, ok := strings.Cut(from, string(r)); ok {
			return signs[len([]rune(before))]
		}
		return r
	}, text)
}
