package office

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unique"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// The limits on a file's XML. A page of heavily edited text has about 1,000 elements.
const (
	maxElements = 6_000_000
	maxDepth    = 500
)

// parse returns the root element of a part.
func (f *file) parse(name string) (*node, *content.Problem) {
	if !f.step() {
		return nil, f.fatal
	}
	data, problem := f.archive.Read(name)
	if problem != nil {
		if problem.Reason == content.TooLarge {
			f.fatal = problem
		}
		return nil, problem
	}
	d := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	d.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // its byte order mark has been followed
		}
		return charset.NewReaderLabel(label, r)
	}
	var open []*node
	for f.fatal == nil {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return nil, content.Broken(f.format, fmt.Errorf("%s: %w", name, err))
		}
		last := len(open) - 1
		switch t := token.(type) {
		case xml.StartElement:
			open = append(open, element(t))
			f.count(len(open))
		case xml.CharData:
			if last >= 0 {
				open[last].kids = append(open[last].kids, &node{chars: string(t)})
			}
		case xml.EndElement:
			if last == 0 {
				return open[0], nil
			}
			open[last-1].adopt(open[last])
			open = open[:last]
		}
	}
	return nil, f.fatal
}

// optional parses a part that the file can do without. If it is named but cannot be read, that is reported.
func (f *file) optional(name, place string) *node {
	if name == "" {
		return nil
	}
	root, problem := f.parse(name)
	if problem != nil {
		f.report(place, *problem)
	}
	return root
}

func (f *file) count(depth int) {
	switch f.elements++; {
	case depth > maxDepth:
		f.fatal = content.Over("%d levels of XML", maxDepth)
	case f.elements > maxElements:
		f.fatal = content.Over("%d million XML elements", maxElements/1_000_000)
	case f.elements%100_000 == 0:
		f.step()
	}
}

func element(t xml.StartElement) *node {
	n := &node{name: unique.Make(t.Name.Local).Value()}
	for _, a := range t.Attr {
		name := a.Name.Local
		if a.Name.Space == "xmlns" || strings.HasPrefix(name, "rsid") {
			continue
		}
		if strings.HasSuffix(a.Name.Space, "/relationships") {
			name = "r:" + name
		}
		n.attrs = append(n.attrs, attribute{name, a.Value})
	}
	return n
}

// adopt adds a child. Of content that is stored twice, for new programs and for
// old, it adds one form: the new, unless only the old has text.
func (n *node) adopt(kid *node) {
	if kid.name != "AlternateContent" {
		n.kids = append(n.kids, kid)
		return
	}
	form, old := kid.child("Choice"), kid.child("Fallback")
	if form == nil || !form.hasText() && old.hasText() {
		form = old
	}
	n.kids = append(n.kids, form.children()...)
}
