package web

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// An entry is a line of a book's table of contents.
type entry struct {
	title string
	level int
}

// A navPoint is an entry as EPUB 2 stores it.
type navPoint struct {
	Title  string `xml:"navLabel>text"`
	Target struct {
		Src string `xml:"src,attr"`
	} `xml:"content"`
	Below []navPoint `xml:"navPoint"`
}

// contents returns the first entry that leads to each part. A table of contents
// that cannot be read costs no text, so it is no problem.
func contents(a *content.Archive, bk book) map[string]entry {
	entries := map[string]entry{}
	for _, it := range bk.Items {
		add := func(href, title string, level int) {
			if part := resolve(a, it.Href, href); entries[part].title == "" {
				entries[part] = entry{title, max(level, 1)}
			}
		}
		var ncx struct {
			Points []navPoint `xml:"navMap>navPoint"`
		}
		if it.Type == "application/x-dtbncx+xml" && readXML(a, it.Href, &ncx) == nil {
			addPoints(ncx.Points, 1, add)
		}
		if !slices.Contains(strings.Fields(it.Properties), "nav") {
			continue
		}
		if root, _, problem := parsePart(a, it, ""); problem == nil {
			if nav := find(root, func(n *html.Node) bool { return strings.Contains(attr(n, "epub:type"), "toc") }); nav != nil {
				addLinks(nav, 0, add)
			}
		}
	}
	return entries
}

func addPoints(points []navPoint, level int, add func(href, title string, level int)) {
	for _, p := range points {
		add(p.Target.Src, p.Title, level)
		addPoints(p.Below, level+1, add)
	}
}

func addLinks(n *html.Node, level int, add func(href, title string, level int)) {
	for c := range n.ChildNodes() {
		switch {
		case c.Type != html.ElementNode:
		case c.Data == "a":
			add(attr(c, "href"), flat(c), level)
		case c.Data == "li":
			addLinks(c, level+1, add)
		default:
			addLinks(c, level, add)
		}
	}
}
