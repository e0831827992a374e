package office

import (
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// raised writes a superscript number in raised digits, so that 10³ is not read as 103.
func raised(text string) string {
	if strings.Trim(text, "0123456789+-−, ") != "" {
		return text
	}
	return content.Translate(text, "0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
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
