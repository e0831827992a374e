package web

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// Decode is content.Decode for bytes that may declare a charset. A byte order mark
// outranks the declaration, and so does valid UTF-8 beyond ASCII, which no other
// encoding gives by chance.
func Decode(data []byte, declared, encoding string) (text, used string, problem *content.Problem) {
	enc, err := htmlindex.Get(declared)
	marked := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) || bytes.HasPrefix(data, []byte("\xef\xbb\xbf"))
	// ASCII says nothing about the bytes beyond it.
	if err != nil || marked || strings.HasSuffix(strings.ToLower(declared), "ascii") || utf8.Valid(data) && utf8.RuneCount(data) < len(data) {
		return content.Decode(data, encoding)
	}
	if name, _ := htmlindex.Name(enc); name == "gbk" {
		enc, _ = htmlindex.Get("gb18030") // a superset, and often what is meant
	}
	if decoded, err := enc.NewDecoder().Bytes(data); err == nil && isSound(decoded) {
		return content.Decode(decoded, "")
	}
	text, used, problem = content.Decode(data, encoding)
	if problem != nil && problem.Reason == content.BadEncoding && used == "" {
		problem.Cause = "it says that its encoding is " + declared + ", but it is not"
	}
	return text, used, problem
}

// isSound reports whether decoding failed on no more than a stray character.
func isSound(decoded []byte) bool {
	beyondASCII := 0
	for _, c := range decoded {
		if c >= 0xc0 {
			beyondASCII++
		}
	}
	return 100*bytes.Count(decoded, []byte("\uFFFD")) <= beyondASCII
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
