package office

import (
	"cmp"
	"regexp"
	"strings"
)

// maxInherited bounds a chain of styles, which may loop.
const maxInherited = 32

// Word stores the English name of a built-in style in every language. Other programs translate it.
var (
	headingName = regexp.MustCompile(`(?i)^(?:heading|überschrift|titre|t[íi]tulo|titolo|encabezado|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|заголовок|标题|標題|見出し|제목) ?([1-9])$`)
	titleName   = regexp.MustCompile(`(?i)^(?:title|titel|titre|título|titolo|标题|標題|表題)$`)
)

// wordStyles are a document's styles, by ID. That of the default paragraph style is also "".
type wordStyles map[string]*node

// A wordStyle is what a paragraph's own properties and its styles come to.
type wordStyle struct {
	kind    kind // paragraph, title or heading
	outline int  // a heading's level
	list    string
	depth   int      // in the list; -1 if not given
	ids     []string // of the styles, nearest first
}

func stylesOf(root *node) wordStyles {
	styles := wordStyles{}
	for _, s := range root.all("style") {
		styles[s.attr("styleId")] = s
		if s.flag("default") && s.attr("type") == "paragraph" {
			styles[""] = s
		}
	}
	return styles
}

func (styles wordStyles) of(properties *node) wordStyle {
	s, decided := wordStyle{depth: -1}, false
	apply := func(properties *node, name string) {
		if s.list == "" {
			s.list = properties.val("numPr", "numId")
			if s.depth < 0 {
				s.depth = properties.child("numPr", "ilvl").number("val", -1)
			}
		}
		if !decided {
			s.kind, s.outline, decided = roleOf(properties, name)
		}
	}
	apply(properties, "")
	for id := properties.val("pStyle"); len(s.ids) < maxInherited; {
		style := styles[id]
		s.ids = append(s.ids, id)
		apply(style.child("pPr"), cmp.Or(style.val("name"), id))
		if id = style.val("basedOn"); id == "" {
			break
		}
	}
	return s
}

// strike reports whether a run with some properties is struck out, in a paragraph of some style.
func (styles wordStyles) strike(properties *node, paragraph string) bool {
	decides := func(p *node) bool { return p.child("strike") != nil || p.child("dstrike") != nil }
	for _, id := range []string{properties.val("rStyle"), paragraph} {
		for n := 0; id != "" && n < maxInherited && !decides(properties); n++ {
			properties, id = styles[id].child("rPr"), styles[id].val("basedOn")
		}
	}
	return properties.on("strike") || properties.on("dstrike")
}

// roleOf says whether a style makes titles, headings or body text, if it decides that.
func roleOf(properties *node, name string) (k kind, level int, decided bool) {
	const bodyText = 9
	outline := properties.child("outlineLvl").number("val", -1)
	switch m := headingName.FindStringSubmatch(name); {
	case m != nil:
		return heading, int(m[1][0] - '0'), true
	case titleName.MatchString(name):
		return title, 0, true
	case outline >= bodyText, strings.EqualFold(name, "subtitle"):
		return paragraph, 0, true
	case outline >= 0:
		return heading, outline + 1, true
	}
	return paragraph, 0, false
}
