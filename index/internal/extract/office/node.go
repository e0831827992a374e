package office

import (
	"slices"
	"strconv"
	"strings"
)

// A node is an XML element or, if it has no name, text. Its methods take nil for an
// element that is absent, so that paths need no checks.
type node struct {
	name  string
	chars string
	attrs []attribute
	kids  []*node
}

// An attribute has its local name, after "r:" if it refers to another part.
type attribute struct{ name, value string }

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

// child follows a path of names, taking the first match at each step.
func (n *node) child(path ...string) *node {
	for _, name := range path {
		i := slices.IndexFunc(n.children(), func(k *node) bool { return k.name == name })
		if i < 0 {
			return nil
		}
		n = n.kids[i]
	}
	return n
}

// all returns the descendants that have one of some names, without looking inside them.
func (n *node) all(names ...string) []*node { return n.collect(nil, names) }

func (n *node) collect(found []*node, names []string) []*node {
	for _, k := range n.children() {
		if slices.Contains(names, k.name) {
			found = append(found, k)
		} else {
			found = k.collect(found, names)
		}
	}
	return found
}

// find returns the first descendant of a name.
func (n *node) find(name string) *node {
	for _, k := range n.children() {
		if k.name == name {
			return k
		}
		if found := k.find(name); found != nil {
			return found
		}
	}
	return nil
}

func (n *node) lookup(name string) (value string, ok bool) {
	if n != nil {
		for _, a := range n.attrs {
			if a.name == name {
				return a.value, true
			}
		}
	}
	return "", false
}

func (n *node) attr(name string) string {
	value, _ := n.lookup(name)
	return value
}

// number returns an attribute's value, or otherwise if that is no 32-bit integer.
func (n *node) number(name string, otherwise int) int {
	if value := n.attr(name); value != "" {
		if i, err := strconv.ParseInt(value, 10, 32); err == nil {
			return int(i)
		}
	}
	return otherwise
}

// flag reports whether an attribute is true.
func (n *node) flag(name string) bool { return n.attr(name) == "1" || n.attr(name) == "true" }

// val returns the value of a property such as <w:pStyle w:val="Title"/>.
func (n *node) val(path ...string) string { return n.child(path...).attr("val") }

// on reports whether a property such as <w:vanish/> is there and not turned off.
func (n *node) on(path ...string) bool {
	n = n.child(path...)
	return n != nil && !slices.Contains([]string{"0", "false", "off"}, n.attr("val"))
}

// text returns the text that stands directly in an element.
func (n *node) text() string {
	var s strings.Builder
	for _, k := range n.children() {
		s.WriteString(k.chars)
	}
	return s.String()
}

// hasText reports whether an OOXML element holds a run of text.
func (n *node) hasText() bool { return n.find("t") != nil }
