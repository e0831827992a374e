package office

import "strings"

// raised writes a superscript number in raised digits, so that 10³ is not read as 103.
func raised(text string) string {
	if strings.Trim(text, "0123456789+-−, ") != "" {
		return text
	}
	return translate(text, "0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
}

// symbols returns what a symbol font shows for a text. Such fonts put their signs
// in the places of letters, or 0xF000 above those: "m" is the μ of μm.
func symbols(font, text string) string {
	var from, to string
	switch font {
	case "Symbol":
		from, to = "abcdefghiklmnopqrstuwxyzDFGLPQSWXY£¥¬®³´·¸¹»ÆÖå", "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤∞←→≥×•÷≠≈∅√∑"
	case "Wingdings":
		from, to = "üûþýo¨qàèßç§l", "✓✗☑☒☐☐☐→→←←••"
	case "Wingdings 2":
		from, to = "POR£T", "✓✗☑☐☒"
	default:
		return text
	}
	return translate(strings.Map(func(r rune) rune {
		if r >= 0xF020 && r <= 0xF0FF {
			return r - 0xF000
		}
		return r
	}, text), from, to)
}

func translate(text, from, to string) string {
	signs := []rune(to)
	return strings.Map(func(r rune) rune {
		if before, _, ok := strings.Cut(from, string(r)); ok {
			return signs[len([]rune(before))]
		}
		return r
	}, text)
}

// formula writes an equation on one line, as in "(a+b)/2" or "x^2".
func formula(n *node) string {
	var s strings.Builder
	for _, k := range n.kids {
		if k.name == "t" {
			s.WriteString(k.text())
			continue
		}
		if k.name == "del" || k.name == "moveFrom" {
			continue
		}
		inner := formula(k)
		group := inner
		if strings.ContainsAny(inner, "+-−×*/ ") {
			group = "(" + inner + ")"
		}
		switch {
		case inner == "":
		case k.name == "num":
			s.WriteString(group + "/")
		case k.name == "den":
			s.WriteString(group)
		case k.name == "sup":
			s.WriteString("^" + group)
		case k.name == "sub":
			s.WriteString("_" + group)
		case k.name == "rad":
			s.WriteString("√" + group)
		case k.name == "d":
			s.WriteString("(" + inner + ")")
		case k.name == "nary":
			sign, ok := k.child("naryPr", "chr").lookup("val")
			if !ok {
				sign = "∫"
			}
			s.WriteString(sign + inner)
		case k.name == "deg", k.name == "e" && n.name == "nary":
			s.WriteString(" " + inner + " ")
		default:
			s.WriteString(inner)
		}
	}
	return s.String()
}
