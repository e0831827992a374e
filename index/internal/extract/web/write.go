package web

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

// A writer turns elements into the parts of a document.
type writer struct {
	b       *content.Builder // if nil, all text gathers in line
	line    []byte           // the paragraph or item so far
	space   byte             // white space that is owed before the next word: 0, ' ' or '\n'
	marker  string           // of the item that the next text begins
	lists   []list
	pre     bool
	cells   int // of all tables so far
	problem *content.Problem

	chapters map[string]entry // by the id at which each begins; "" is the top of the page
	begun    entry            // a chapter that has no heading yet
}

// write writes a page. If it is part of a book, some chapters may begin in it.
func write(b *content.Builder, root *html.Node, chapters map[string]entry) *content.Problem {
	w := writer{b: b, chapters: chapters}
	w.begin("")
	w.children(root)
	w.flush()
	return w.problem
}

// flat returns the text within an element, on one line.
func flat(n *html.Node) string {
	var w writer
	w.children(n)
	return content.OneLine(string(w.line))
}

func (w *writer) children(n *html.Node) {
	for c := range n.ChildNodes() {
		switch {
		case w.problem != nil:
			return
		case c.Type == html.TextNode:
			w.text(c.Data)
		case c.Type == html.ElementNode && !leftOut(c):
			w.element(c)
		}
	}
}

func (w *writer) element(n *html.Node) {
	w.anchor(n)
	switch name := n.Data; {
	case isHeading(n) && w.b != nil:
		w.flush()
		w.heading(n)
	case name == "table" && w.b != nil:
		w.flush()
		w.headChapter()
		w.table(n)
	case name == "ul", name == "ol", name == "menu":
		w.list(n)
	case name == "li":
		w.item(n)
	case name == "dt" && w.b != nil:
		w.flush()
		if term := flat(n); term != "" && isDefined(n) {
			w.text(strings.TrimRight(term, ":：") + ": ")
		} else {
			w.text(term)
			w.flush()
		}
	case name == "dd" && w.b != nil:
		w.children(n)
		w.flush()
	case name == "pre", name == "textarea", name == "xmp":
		w.flush()
		was := w.pre
		w.pre = true
		w.block(n)
		w.pre = was
	case name == "input" && (strings.EqualFold(attr(n, "type"), "checkbox") || strings.EqualFold(attr(n, "type"), "radio")):
		w.text(map[bool]string{true: " ☒ ", false: " ☐ "}[has(n, "checked")])
	case name == "blockquote" && w.b != nil && (attr(n, "type") == "cite" || strings.Contains(strings.ToLower(attr(n, "class")+attr(n, "id")), "quote")):
		w.flush()
		w.b.Within(structure.Quote, func() { w.block(n) })
	case name == "br":
		w.lineBreak()
	case name == "img":
		w.text(" " + attr(n, "alt") + " ")
	case name == "math" && attr(n, "alttext") != "":
		w.text(attr(n, "alttext"))
	case name == "sup" && w.space == 0 && len(w.line) > 0 && unicode.IsDigit(rune(w.line[len(w.line)-1])):
		// 10³ must not become 103.
		text := flat(n)
		if first, _ := utf8.DecodeRuneInString(text); unicode.IsDigit(first) || first == '-' || first == '−' {
			text = "^" + text
		}
		w.text(text)
	case name == "button", name == "label", name == "text":
		w.text(" ")
		w.children(n)
		w.text(" ")
	case blocks[name] || isHeading(n):
		w.block(n)
	default:
		w.children(n)
	}
}

func (w *writer) heading(n *html.Node) {
	text := flat(n)
	if len(text) > content.MaxHeading {
		w.block(n) // it was left unclosed
		return
	}
	for inner := range n.Descendants() {
		w.anchor(inner)
	}
	if text != "" {
		w.b.Heading(headingLevel(n), w.takeNumber()+text)
		w.begun = entry{}
	}
}

func (w *writer) block(n *html.Node) {
	w.flush()
	w.children(n)
	w.flush()
}

// isDefined reports whether a term's definition comes next.
func isDefined(term *html.Node) bool {
	n := term.NextSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.NextSibling
	}
	return n != nil && n.Data == "dd"
}
