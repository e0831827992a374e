package web

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

const bullet = "-"

type list struct {
	style      string // "1", "a", "A", "i" or "I"; empty for bullets
	next, step int
}

var (
	listStyle = regexp.MustCompile(`list-style(?:-type)?\s*:\s*([a-z-]+)`)
	styles    = map[string]string{"decimal": "1", "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i", "upper-roman": "I"}
)

func (w *writer) list(n *html.Node) {
	w.flush()
	l := list{next: 1, step: 1}
	if n.Data == "ol" {
		if l.style = attr(n, "type"); l.style == "" {
			l.style = "1"
		}
	}
	if m := listStyle.FindStringSubmatch(attr(n, "style")); m != nil {
		l.style = styles[m[1]]
	}
	for _, a := range n.Attr {
		if a.Key == "reversed" {
			l.next, l.step = 0, -1
			for c := range n.ChildNodes() {
				if c.Type == html.ElementNode && c.Data == "li" {
					l.next++
				}
			}
		}
	}
	l.next = number(n, "start", l.next)
	w.lists = append(w.lists, l)
	w.block(n)
	w.lists = w.lists[:len(w.lists)-1]
}

func (w *writer) item(n *html.Node) {
	w.flush()
	w.marker = bullet
	if i := len(w.lists) - 1; i >= 0 && w.lists[i].style != "" {
		l := &w.lists[i]
		value := number(n, "value", l.next)
		w.marker, l.next = numeral(value, l.style)+".", value+l.step
	}
	if w.b == nil {
		w.text(w.takeNumber())
	}
	w.block(n)
	w.marker = ""
}

// takeNumber returns the number of the item that is just begun, with a space, or nothing.
func (w *writer) takeNumber() string {
	marker := w.marker
	if w.marker = ""; marker == "" || marker == bullet {
		return ""
	}
	return marker + " "
}

func numeral(n int, style string) (s string) {
	switch {
	case n > 0 && strings.EqualFold(style, "a"):
		for ; n > 0; n = (n - 1) / 26 {
			s = string(rune('a'+(n-1)%26)) + s
		}
	case n > 0 && n < 4000 && strings.EqualFold(style, "i"):
		signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			s, n = s+strings.Repeat(signs[i], n/value), n%value
		}
	default:
		return strconv.Itoa(n)
	}
	if style == "A" || style == "I" {
		return strings.ToUpper(s)
	}
	return s
}

// number returns the value of a numeric attribute, or otherwise.
func number(n *html.Node, key string, otherwise int) int {
	if value, err := strconv.Atoi(attr(n, key)); err == nil {
		return value
	}
	return otherwise
}
