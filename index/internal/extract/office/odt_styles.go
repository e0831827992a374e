package office

import (
	"cmp"
	"slices"
	"strings"
)

// odtStyles are the styles that one part of an ODT file can name.
type odtStyles struct {
	named   map[[2]string]*node // by family and name
	lists   map[string]*listStyle
	outline *listStyle
}

// A listStyle holds the definitions of a list's levels. Some or all may be absent.
type listStyle [levels]*node

// A look is what a style does to the meaning of text.
type look struct {
	hidden, struck, raised bool
	font                   string
}

func odtStylesOf(groups ...*node) odtStyles {
	s := odtStyles{named: map[[2]string]*node{}, lists: map[string]*listStyle{}, outline: &listStyle{}}
	for _, group := range groups {
		for _, n := range group.children() {
			switch n.name {
			case "style":
				s.named[[2]string{n.attr("family"), n.attr("name")}] = n
			case "list-style":
				s.lists[n.attr("name")] = listStyleOf(n)
			case "outline-style":
				s.outline = listStyleOf(n)
				s.lists[cmp.Or(n.attr("name"), "Outline")] = s.outline
			}
		}
	}
	return s
}

func listStyleOf(n *node) *listStyle {
	var style listStyle
	for _, l := range n.kids {
		if level := l.number("level", 0); level >= 1 && level <= levels {
			style[level-1] = l
		}
	}
	return &style
}

// chain returns a style and those that it inherits from, nearest first.
func (s odtStyles) chain(family, name string) (chain []*node) {
	for n := s.named[[2]string{family, name}]; n != nil && len(chain) < maxInherited; n = s.named[[2]string{family, n.attr("parent-style-name")}] {
		chain = append(chain, n)
	}
	return chain
}

// look returns how a style shows text that would otherwise be shown as l.
func (s odtStyles) look(family, name string, l look) look {
	for _, style := range slices.Backward(s.chain(family, name)) {
		properties := style.child("text-properties")
		if display, ok := properties.lookup("display"); ok {
			l.hidden = display == "none"
		}
		if line, ok := properties.lookup("text-line-through-style"); ok {
			l.struck = line != "none"
		}
		if position, _, _ := strings.Cut(properties.attr("text-position"), " "); position != "" {
			l.raised = position != "sub" && position != "0%" && position[0] != '-'
		}
		l.font = cmp.Or(properties.attr("font-name"), l.font)
	}
	return l
}

func (s odtStyles) isTitle(name string) bool {
	chain := s.chain("paragraph", name)
	return name == "Title" || len(chain) > 0 && chain[0].attr("parent-style-name") == "Title" && name != "Subtitle"
}

// listOf returns the list style that a paragraph style names. It may name "", for none.
func (s odtStyles) listOf(name string) (list string, named bool) {
	for _, style := range s.chain("paragraph", name) {
		if list, ok := style.lookup("list-style-name"); ok {
			return list, true
		}
	}
	return "", false
}
