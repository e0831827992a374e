package web

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/gloss/gloss/index/internal/extract/content"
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
}

func write(b *content.Builder, root *html.Node) *content.Problem {
	w := writer{b: b}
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
	switch name := n.Data; {
	case isHeading(n) && w.b != nil:
		w.flush()
		if text := flat(n); len(text) <= content.MaxHeading {
			w.b.Heading(headingLevel(n), w.takeNumber()+text)
		} else {
			w.block(n) // it was left unclosed
		}
	case name == "table" && w.b != nil:
		w.flush()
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
			w.b.Paragraph(term)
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

// text collapses white space as a browser does.
func (w *writer) text(s string) {
	for _, r := range s {
		switch {
		case r == '\u00ad' || r == '\u200b' || r == '\ufeff': // unseen, but they would split a word
		case w.pre:
			w.line = utf8.AppendRune(w.line, r)
		case r == '\n':
			w.space = '\n'
		case unicode.IsSpace(r):
			if w.space == 0 {
				w.space = ' '
			}
		default:
			if w.space != 0 && len(w.line) > 0 {
				// A line of Chinese source may be wrapped inside a word.
				if last, _ := utf8.DecodeLastRune(w.line); last != '\n' && (w.space == ' ' || !isUnspaced(last) || !isUnspaced(r)) {
					w.line = append(w.line, ' ')
				}
			}
			w.line, w.space = utf8.AppendRune(w.line, r), 0
		}
	}
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("，。、；：！？", r)
}

// lineBreak ends a line. The second in a row ends the paragraph.
func (w *writer) lineBreak() {
	if n := len(w.line); n > 0 && w.line[n-1] == '\n' && !w.pre {
		w.flush()
	} else {
		w.line = append(w.line, '\n')
	}
}

// flush ends the paragraph or item.
func (w *writer) flush() {
	if w.b == nil {
		w.line = append(w.line, ' ')
		return
	}
	text := string(w.line)
	w.line, w.space = w.line[:0], 0
	switch {
	case strings.TrimSpace(text) == "":
	case w.pre:
		w.b.Paragraph(w.takeNumber() + text)
	case w.marker != "":
		w.b.Item(len(w.lists)-1, w.marker, text)
		w.marker = ""
	default:
		w.b.Paragraph(text)
	}
}
