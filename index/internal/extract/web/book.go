package web

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A book is an EPUB's package document.
type book struct {
	Titles   []string `xml:"metadata>title"`
	Creators []string `xml:"metadata>creator"`
	Dates    []string `xml:"metadata>date"`
	Items    []item   `xml:"manifest>item"`
	Spine    []struct {
		ID string `xml:"idref,attr"`
	} `xml:"spine>itemref"`
}

type item struct {
	ID         string `xml:"id,attr"`
	Href       string `xml:"href,attr"` // once the book is open, the name of a part
	Type       string `xml:"media-type,attr"`
	Properties string `xml:"properties,attr"`
}

func openBook(a *content.Archive) (bk book, problem *content.Problem) {
	var container struct {
		Files []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if problem := readXML(a, "META-INF/container.xml", &container); problem != nil {
		return bk, problem
	}
	if len(container.Files) == 0 {
		return bk, content.Broken("EPUB", errors.New("it names no package document"))
	}
	name := resolve(a, "", container.Files[0].Path)
	if problem := readXML(a, name, &bk); problem != nil {
		return bk, problem
	}
	if len(bk.Spine) > content.MaxPages {
		return bk, content.Over("%d chapters", content.MaxPages)
	}
	for i, it := range bk.Items {
		bk.Items[i].Href = resolve(a, name, it.Href)
	}
	return bk, nil
}

// chapters returns the items of the spine, each once.
func (bk book) chapters() (chapters []item) {
	byID, seen := map[string]item{}, map[string]bool{}
	for _, it := range bk.Items {
		byID[it.ID] = it
	}
	for _, ref := range bk.Spine {
		if it := cmp.Or(byID[ref.ID], item{Href: ref.ID}); !seen[it.Href] {
			seen[it.Href], chapters = true, append(chapters, it)
		}
	}
	return chapters
}

// lockedParts returns the parts that are encrypted. Fonts often are in a book with no DRM.
func lockedParts(a *content.Archive) map[string]bool {
	var list struct {
		References []struct {
			URI string `xml:"URI,attr"`
		} `xml:"EncryptedData>CipherData>CipherReference"`
	}
	locked := map[string]bool{}
	if readXML(a, "META-INF/encryption.xml", &list) == nil {
		for _, r := range list.References {
			locked[resolve(a, "", r.URI)] = true
		}
	}
	return locked
}

func parsePart(a *content.Archive, it item, encoding string) (root *html.Node, used string, problem *content.Problem) {
	if strings.HasPrefix(it.Type, "image/") && it.Type != "image/svg+xml" {
		return nil, "", &content.Problem{Reason: content.Unsupported, Cause: "it is a picture", Remedy: "convert the book to PDF, whose pictures are read by OCR"}
	}
	data, problem := a.Read(it.Href)
	if problem != nil {
		return nil, "", problem
	}
	return parse(data, encoding)
}

// resolve returns the name of the part that a link in another part leads to.
func resolve(a *content.Archive, from, href string) string {
	if !path.IsAbs(href) {
		href = path.Join("/", path.Dir(from), href)
	}
	if a.Has(href) {
		return href // some makers do not escape names
	}
	href, _, _ = strings.Cut(href, "#")
	if plain, err := url.PathUnescape(href); err == nil && !a.Has(href) {
		return plain
	}
	return href
}

func readXML(a *content.Archive, name string, into any) *content.Problem {
	data, problem := a.Read(name)
	if problem != nil {
		return problem
	}
	d := xml.NewDecoder(bytes.NewReader(data))
	d.Strict, d.Entity, d.CharsetReader = false, xml.HTMLEntity, charset.NewReaderLabel
	if err := d.Decode(into); err != nil {
		return content.Broken("EPUB", fmt.Errorf("%s: %w", name, err))
	}
	return nil
}
