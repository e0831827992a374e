// Package web reads HTML pages, and the EPUB books that are made of them.
package web

import (
	"context"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadHTML reads a page of HTML or XHTML, without its markup, scripts and menus.
func ReadHTML(_ context.Context, src content.Source) content.Result {
	root, used, problem := parse(src.Data, src.Encoding)
	if problem != nil {
		return problem.Result()
	}
	var b content.Builder
	if problem := write(&b, root, nil); problem != nil {
		return problem.Result()
	}
	title := ""
	if n := find(root, func(n *html.Node) bool { return n.Data == "title" && n.Namespace == "" }); n != nil && n.FirstChild != nil {
		title = n.FirstChild.Data
	}
	d := b.Document(title)
	for n := range root.Descendants() {
		if n.Type != html.ElementNode || n.Data != "meta" {
			continue
		}
		switch value := attr(n, "content"); strings.ToLower(attr(n, "name") + attr(n, "property") + attr(n, "itemprop")) {
		case "author", "dc.creator", "dcterms.creator", "citation_author":
			addAuthor(&d, value)
		case "date", "created", "dc.date", "dcterms.date", "dcterms.created", "dcterms.issued", "article:published_time", "datepublished", "citation_publication_date":
			setDate(&d, value)
		}
	}
	return content.Result{Documents: []content.Document{d}, Encoding: used}
}

var (
	selfClosed = regexp.MustCompile(`<([a-zA-Z][\w:-]*)((?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*/>`)
	wrapper    = regexp.MustCompile(`(?i)</?(?:font|span|b|i|u|strong|em|small|big|center|div|blockquote)(?:\s[^<>]*)?>`)
)

func parse(data []byte, encoding string) (root *html.Node, used string, problem *content.Problem) {
	text, used, problem := Decode(data, declaredCharset(data), encoding)
	if problem != nil {
		return nil, used, problem
	}
	// To an HTML parser, XHTML's <title/> or <script/> holds the rest of the page.
	text = selfClosed.ReplaceAllStringFunc(text, func(tag string) string {
		if name := tag[1:strings.IndexAny(tag, " \t\n\f/")]; !strings.EqualFold(name, "br") {
			return tag[:len(tag)-2] + "></" + name + ">"
		}
		return tag
	})
	root, err := html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	if err != nil {
		// The parser limits nesting, which old pages pass by never closing their tags.
		text = wrapper.ReplaceAllStringFunc(text, func(tag string) string {
			if blocks[strings.ToLower(strings.Fields(strings.Trim(tag, "</>"))[0])] {
				return "<br><br>"
			}
			return ""
		})
		root, err = html.ParseWithOptions(strings.NewReader(text), html.ParseOptionEnableScripting(false))
	}
	if err != nil {
		return nil, used, &content.Problem{Reason: content.TooLarge, Cause: "its elements are nested too deeply", Remedy: "open it in a browser and print it to PDF"}
	}
	strikeByClass(root)
	return root, used, nil
}

func addAuthor(d *content.Document, name string) {
	if name = content.OneLine(name); name != "" {
		d.Fields = map[string][]string{"author": append(d.Fields["author"], name)}
	}
}

// setDate keeps the first date that is written in a way which cannot be misread.
func setDate(d *content.Document, value string) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, time.DateOnly, "2006/01/02", "2006-01", "2006", time.RFC1123, time.RFC1123Z, "January 2, 2006", "2 January 2006"} {
		// Calibre writes the year 101 for a date that it does not know.
		if t, err := time.Parse(layout, strings.TrimSpace(value)); err == nil && d.Date.IsZero() && t.Year() > 1000 {
			d.Date = t
		}
	}
}
