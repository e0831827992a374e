package mail

import (
	"cmp"
	"io"
	"mime"
	netmail "net/mail"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-message/charset"
	"github.com/emersion/go-message/textproto"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/web"
)

// The headers that become fields.
var (
	addressHeaders = []string{"from", "to", "cc", "bcc", "reply-to", "sender", "delivered-to"}
	idHeaders      = []string{"message-id", "in-reply-to", "references", "list-id"}
	listHeaders    = []string{"keywords", "x-gmail-labels", "newsgroups"}
	plainHeaders   = []string{"subject", "date", "organization", "importance", "x-priority", "x-folder"}
)

var (
	words       = mime.WordDecoder{CharsetReader: charset.Reader}
	bracketed   = regexp.MustCompile(`<([^<>\s]+)>`)
	bareAddress = regexp.MustCompile(`[^\s<>,;:"'()]+@[^\s<>,;:"'()]+`)
)

// fields returns the whole value of each header first, and then its pieces.
func (r *reading) fields(h textproto.Header) map[string][]string {
	fields := map[string][]string{}
	for _, name := range slices.Concat(addressHeaders, idHeaders, listHeaders, plainHeaders) {
		raw := h.Get(name)
		if !slices.Contains(plainHeaders, name) {
			raw = strings.Join(h.Values(name), ", ")
		}
		whole := r.headerText("the "+name+" header", raw)
		if whole == "" {
			continue
		}
		values := []string{whole}
		switch {
		case slices.Contains(addressHeaders, name):
			values = append(values, addresses(raw, whole)...)
		case slices.Contains(listHeaders, name):
			values = append(values, strings.Split(whole, ",")...)
		case slices.Contains(idHeaders, name):
			for _, m := range bracketed.FindAllStringSubmatch(whole, -1) {
				values = append(values, m[1])
			}
		}
		seen := map[string]bool{"": true}
		for _, v := range values {
			if v = content.OneLine(content.Tidy(v)); !seen[v] {
				seen[v], fields[name] = true, append(fields[name], v)
			}
		}
	}
	return fields
}

// addresses returns the addresses and names in a header, which is given raw and decoded.
func addresses(raw, decoded string) (values []string) {
	parser := netmail.AddressParser{WordDecoder: &words}
	list, err := parser.ParseList(raw)
	if err != nil {
		list, err = parser.ParseList(strings.ReplaceAll(decoded, ";", ","))
	}
	if err != nil {
		return bareAddress.FindAllString(decoded, -1)
	}
	for _, a := range list {
		// Some programs put encoded words in quotes.
		if name, err := words.DecodeHeader(a.Name); err == nil {
			a.Name = name
		}
		values = append(values, a.Address, strings.Trim(a.Name, "'"))
	}
	return values
}

// headerText decodes a value. Bytes beyond ASCII are in the charset of the body.
func (r *reading) headerText(what, raw string) string {
	charset := r.charset
	if !strings.ContainsFunc(raw, func(c rune) bool { return c > '~' || c == '\x1b' }) {
		charset = ""
	}
	text, used, problem := web.Decode([]byte(raw), charset, r.src.Encoding)
	if problem != nil {
		r.report(what, *problem)
		text = raw
	}
	r.result.Encoding = cmp.Or(r.result.Encoding, used)
	decoded, err := words.DecodeHeader(text)
	if err != nil {
		// Its charset is unknown, so the words are read as if they named none.
		unlabelled := mime.WordDecoder{CharsetReader: func(_ string, in io.Reader) (io.Reader, error) { return in, nil }}
		if decoded, err = unlabelled.DecodeHeader(text); err == nil && len(decoded) < len(text) {
			return r.headerText(what, decoded)
		}
	}
	return content.OneLine(content.Tidy(decoded))
}

// dateOf returns zero for a date that cannot be read.
func dateOf(value string) time.Time {
	if t, err := netmail.ParseDate(value); err == nil {
		return t
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.ANSIC, "Mon, 2 Jan 2006 15:04:05", "Monday, January 2, 2006 3:04 PM"} {
		if t, err := time.Parse(layout, value); err == nil {
			return t
		}
	}
	return time.Time{}
}
