package web

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	blocks = set("address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form header hgroup hr legend main nav p section summary table tbody td tfoot th thead tr")
	// unread holds code, controls, deleted text and pronunciations, which would split words.
	unread = set("script style title template iframe noembed noframes select datalist del s strike rt rp annotation annotation-xml defs metadata xml ix:header")

	invisible = regexp.MustCompile(`(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)`)
	struckOut = regexp.MustCompile(`(?i)text-decoration(?:-line)?\s*:[^;}]*line-through`)
	// classRule matches a rule of a style sheet: its selectors, and what it sets.
	classRule  = regexp.MustCompile(`([^{}]+)\{([^{}]*)\}`)
	plainClass = regexp.MustCompile(`^\w*\.([\w-]+)$`)
)

func set(words string) map[string]bool {
	s := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

// leftOut reports whether an element is no part of what its page says.
func leftOut(n *html.Node) bool {
	role := attr(n, "role")
	switch {
	case unread[n.Data], role == "search", attr(n, "class") == "mw-editsection", struckOut.MatchString(attr(n, "style")):
		return true
	case n.Data == "nav", role == "navigation", n.Data == "ul" && inMargin(n):
		// One that is left unclosed holds the page, which is not mostly links.
		all, linked := textLengths(n)
		return 2*linked >= all
	case n.Data == "html", n.Data == "body", role == "tabpanel", role == "region":
		return false // a script or a click shows it
	}
	hidden := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "hidden" && a.Val != "until-found" })
	if !hidden && !invisible.MatchString(attr(n, "style")) {
		return false
	}
	isMain := func(n *html.Node) bool { return n.Data == "main" || n.Data == "article" }
	return !isMain(n) && find(n, isMain) == nil
}

// strikeByClass gives their style to the elements that a page's own style sheets strike out.
func strikeByClass(root *html.Node) {
	struck := map[string]bool{}
	for n := range root.Descendants() {
		if n.Type != html.TextNode || n.Parent.Data != "style" || !strings.Contains(n.Data, "line-through") {
			continue
		}
		for _, rule := range classRule.FindAllStringSubmatch(n.Data, -1) {
			for selector := range strings.SplitSeq(rule[1], ",") {
				if m := plainClass.FindStringSubmatch(strings.TrimSpace(selector)); m != nil && struckOut.MatchString(rule[2]) {
					struck[m[1]] = true
				}
			}
		}
	}
	for n := range root.Descendants() {
		if len(struck) > 0 && slices.ContainsFunc(strings.Fields(attr(n, "class")), func(class string) bool { return struck[class] }) {
			n.Attr = slices.Insert(n.Attr, 0, html.Attribute{Key: "style", Val: "text-decoration: line-through"})
		}
	}
}

func has(n *html.Node, key string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
}

// inMargin reports whether an element is in a header or a footer, where a list of links is a menu.
func inMargin(n *html.Node) bool {
	for above := range n.Ancestors() {
		if above.Data == "header" || above.Data == "footer" {
			return true
		}
	}
	return false
}

// textLengths measures an element's text, and how much of it leads to other pages.
func textLengths(n *html.Node) (all, linked int) {
	if n.Type == html.TextNode {
		return len(strings.TrimSpace(n.Data)), 0
	}
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode || !unread[c.Data] {
			a, l := textLengths(c)
			all, linked = all+a, linked+l
		}
	}
	if href := attr(n, "href"); n.Data == "a" && !strings.HasPrefix(href, "mailto:") && !strings.HasPrefix(href, "tel:") {
		linked = all
	}
	return all, linked
}

// headingLevel returns 0 for an element that is no heading.
func headingLevel(n *html.Node) int {
	if len(n.Data) == 2 && n.Data[0] == 'h' && n.Data[1] >= '1' && n.Data[1] <= '6' {
		return int(n.Data[1] - '0')
	}
	if attr(n, "role") == "heading" {
		return max(1, number(n, "aria-level", 2))
	}
	return 0
}

func isHeading(n *html.Node) bool { return headingLevel(n) > 0 }

// find returns the first element below n that matches, or nil.
func find(n *html.Node, match func(*html.Node) bool) *html.Node {
	for d := range n.Descendants() {
		if d.Type == html.ElementNode && match(d) {
			return d
		}
	}
	return nil
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
