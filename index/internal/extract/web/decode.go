package web

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// Decode is content.Decode for bytes that may declare a charset, which then stands
// in for the encoding. That is used only if the declaration is missing or wrong.
func Decode(data []byte, declared, encoding string) (text, used string, problem *content.Problem) {
	enc, err := htmlindex.Get(declared)
	// ASCII says nothing about the bytes beyond it.
	if err != nil || strings.HasSuffix(strings.ToLower(declared), "ascii") {
		return content.Decode(data, encoding)
	}
	name, _ := htmlindex.Name(enc)
	if name == "gbk" {
		name = "gb18030" // its superset, as in browsers
	} else if name == "iso-2022-jp" && bytes.Contains(data, []byte("\x1b$")) {
		data, _ = enc.NewDecoder().Bytes(data) // it has seven bits, so it would pass for UTF-8
	}
	if text, _, problem = content.Decode(data, name); problem == nil {
		return text, "", nil
	}
	text, used, problem = content.Decode(data, encoding)
	if problem != nil && problem.Reason == content.BadEncoding && used == "" {
		problem.Cause = "it says that its encoding is " + declared + ", but it is not"
	}
	return text, used, problem
}

var (
	xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([\w:.-]+)`)
	charsetIn   = regexp.MustCompile(`(?i)charset\s*=\s*["']?([\w:.-]+)`)
)

// declaredCharset returns what a page's first meta element says of its encoding,
// or else its XML declaration.
func declaredCharset(data []byte) (name string) {
	for z := html.NewTokenizer(bytes.NewReader(data)); name == "" && z.Next() != html.ErrorToken; {
		if raw := z.Raw(); len(raw) > 5 && bytes.EqualFold(raw[:5], []byte("<meta")) {
			meta := &html.Node{Attr: z.Token().Attr}
			name = attr(meta, "charset")
			if m := charsetIn.FindStringSubmatch(attr(meta, "content")); m != nil && strings.EqualFold(attr(meta, "http-equiv"), "content-type") {
				name = m[1]
			}
		}
	}
	if m := xmlEncoding.FindSubmatch(data); m != nil && name == "" {
		name = string(m[1])
	}
	if strings.HasPrefix(strings.ToLower(name), "utf-16") || strings.EqualFold(name, "unicode") {
		return "" // then it could not have been read as ASCII
	}
	return name
}
