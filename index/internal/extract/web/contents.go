package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// An entry is a line of a book's table of contents.
type entry struct {
	title, above string // above is the title of the outermost entry that holds it
	level        int
}

// place names the entry above too, since titles such as "1" recur in each part of a book.
func (e entry) place() string {
	if e.above == "" {
		return "chapter “" + e.title + "”"
	}
	return "chapter “" + e.above + "”, “" + e.title + "”"
}

func (e entry) below(title string) entry {
	return entry{content.OneLine(content.Tidy(title)), cmp.Or(e.above, e.title), e.level + 1}
}

// A navPoint is an entry as EPUB 2 stores it.
type navPoint struct {
	Title  string `xml:"navLabel>text"`
	Target struct {
		Src string `xml:"src,attr"`
	} `xml:"content"`
	Below []navPoint `xml:"navPoint"`
}

// contents returns the entries by the part and the id that they lead to. A table
// of contents that cannot be read costs no text, so it is no problem.
func contents(a *content.Archive, bk book) map[string]map[string]entry {
	entries := map[string]map[string]entry{}
	for _, it := range bk.Items {
		add := func(href string, e entry) {
			if e.title == "" || len(e.title) > content.MaxHeading {
				return
			}
			_, id, _ := strings.Cut(href, "#")
			if plain, err := url.PathUnescape(id); err == nil {
				id = plain
			}
			part := resolve(a, it.Href, href)
			if entries[part] == nil {
				entries[part] = map[string]entry{}
			}
			entries[part][id] = e // of a part and its first chapter, the chapter
		}
		var ncx struct {
			Points []navPoint `xml:"navMap>navPoint"`
		}
		if it.Type == "application/x-dtbncx+xml" && readXML(a, it.Href, &ncx) == nil {
			addPoints(ncx.Points, entry{}, add)
		}
		if !slices.Contains(strings.Fields(it.Properties), "nav") {
			continue
		}
		if root, _, problem := parsePart(a, it, ""); problem == nil {
			if nav := find(root, func(n *html.Node) bool { return strings.Contains(attr(n, "epub:type"), "toc") }); nav != nil {
				addLinks(nav, entry{}, add)
			}
		}
	}
	return entries
}

func addPoints(points []navPoint, above entry, add func(href string, e entry)) {
	for _, p := range points {
		e := above.below(p.Title)
		add(p.Target.Src, e)
		addPoints(p.Below, e, add)
	}
}

// addLinks reads EPUB 3's lists, where an item is a link or a label, and perhaps a list below it.
func addLinks(n *html.Node, above entry, add func(href string, e entry)) {
	for c := range n.ChildNodes() {
		switch {
		case c.Type != html.ElementNode:
		case c.Data == "a":
			above = above.below(flat(c))
			add(attr(c, "href"), above)
		case c.Data == "span" && n.Data == "li":
			above = above.below(flat(c))
		default:
			addLinks(c, above, add)
		}
	}
}

// markByHeading names a part of a book that has no table of contents after its first heading.
func markByHeading(b *content.Builder, root *html.Node) {
	if h := find(root, isHeading); h != nil {
		if e := (entry{}).below(flat(h)); e.title != "" && len(e.title) <= content.MaxHeading {
			b.Mark(content.Mark{Place: e.place()})
		}
	}
}

// anchor begins a chapter if the table of contents leads to an element.
func (w *writer) anchor(n *html.Node) {
	for _, a := range n.Attr {
		if (a.Key == "id" || a.Key == "name") && a.Val != "" {
			w.begin(a.Val)
		}
	}
}

func (w *writer) begin(id string) {
	if e, ok := w.chapters[id]; ok {
		w.flush()
		w.b.Mark(content.Mark{Place: e.place()})
		w.begun = e
	}
}

// headChapter gives a chapter that begins with no heading its title, which it returns.
func (w *writer) headChapter() string {
	e := w.begun
	w.begun = entry{}
	w.b.Heading(e.level, e.title)
	return e.title
}
