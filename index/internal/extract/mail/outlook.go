package mail

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"slices"
	"strings"
	"time"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding/unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/web"
)

// ReadMSG reads a message that Outlook saved, by writing it again in MIME. See [MS-OXMSG].
func ReadMSG(ctx context.Context, src content.Source) content.Result {
	root, err := storageOf(src.Data)
	if err != nil {
		return content.Broken("MSG", err).Result()
	}
	c := converter{encoding: src.Encoding}
	const ownHeader = 32
	r, err := readMessage(ctx, src, []byte(c.message(root, ownHeader, 0)))
	if err != nil {
		return content.Broken("MSG", err).Result()
	}
	r.Problems, r.Encoding = append(r.Problems, c.problems...), cmp.Or(r.Encoding, c.used)
	return r
}

// A storage is a folder in a compound file: a message, a recipient or an attachment.
type storage struct {
	streams map[string][]byte
	inner   map[string]*storage
}

func (s *storage) at(name string) *storage {
	if s.inner[name] == nil {
		s.inner[name] = &storage{map[string][]byte{}, map[string]*storage{}}
	}
	return s.inner[name]
}

func storageOf(data []byte) (*storage, error) {
	file, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	root, left := (&storage{inner: map[string]*storage{}}).at(""), int64(len(data))
	for _, stream := range file.File {
		if stream.FileInfo().IsDir() {
			continue
		} else if left -= stream.Size; stream.Size < 0 || left < 0 {
			return nil, io.ErrUnexpectedEOF
		}
		in := root
		for _, name := range stream.Path {
			in = in.at(name)
		}
		in.streams[stream.Name] = make([]byte, stream.Size)
		if _, err := io.ReadFull(stream, in.streams[stream.Name]); err != nil {
			return nil, err
		}
	}
	if _, ok := root.streams[fixedStream]; !ok {
		return nil, errors.New("it holds no message")
	}
	return root, nil
}

// The tags of the properties that are read, and the names of what holds them.
const (
	subject, sentTime, receivedTime, messageID, inReplyTo         = 0x0037, 0x0039, 0x0E06, 0x1035, 0x1042
	senderName, senderAddress, senderSMTP                         = 0x0C1A, 0x0C1F, 0x5D01
	recipientKind, recipientName, recipientAddress, recipientSMTP = 0x0C15, 0x3001, 0x3003, 0x39FE
	plainBody, rtfBody, htmlBody, messageCodePage, bodyCodePage   = 0x1000, 0x1009, 0x1013, 0x3FFD, 0x3FDE
	attachedData, shortName, longName, attachedType, contentID    = 0x3701, 0x3704, 0x3707, 0x370E, 0x3712

	fixedStream, attachedMessage = "__properties_version1.0", "__substg1.0_3701000D"
)

func (s *storage) stream(tag int, kind string) []byte {
	return s.streams[fmt.Sprintf("__substg1.0_%04X%s", tag, kind)]
}

// fixed returns a number or a time, from the list of those that follows a header of some size.
func (s *storage) fixed(tag uint16, header int) uint64 {
	for list := s.streams[fixedStream]; len(list) >= header+16; list = list[16:] {
		if binary.LittleEndian.Uint16(list[header+2:]) == tag {
			return binary.LittleEndian.Uint64(list[header+8:])
		}
	}
	return 0
}

func (s *storage) each(prefix string) (found []*storage) {
	for _, name := range slices.Sorted(maps.Keys(s.inner)) {
		if strings.HasPrefix(name, prefix) {
			found = append(found, s.inner[name])
		}
	}
	return found
}

type converter struct {
	charset, encoding, used string
	problems                []content.Problem
}

var codePages = map[uint32]string{
	65001: "utf-8", 936: "gbk", 54936: "gb18030", 950: "big5", 932: "shift_jis", 50220: "iso-2022-jp", 949: "euc-kr", 51949: "euc-kr", 20866: "koi8-r", 28591: "latin1", 28592: "latin2", 28605: "l9",
}

func charsetOf(page uint64) string {
	return cmp.Or(codePages[uint32(page)], fmt.Sprint("windows-", uint32(page)))
}

func (c *converter) text(s *storage, tag int) string {
	if wide := s.stream(tag, "001F"); wide != nil {
		text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(wide)
		return strings.TrimRight(string(text), "\x00")
	}
	text, used, problem := web.Decode(s.stream(tag, "001E"), c.charset, c.encoding)
	if c.used = cmp.Or(c.used, used); problem != nil && !slices.Contains(c.problems, *problem) {
		c.problems = append(c.problems, *problem)
	}
	return text
}

func (c *converter) person(s *storage, name int, addresses ...int) string {
	person := mime.BEncoding.Encode("utf-8", content.OneLine(c.text(s, name)))
	for _, tag := range addresses {
		if address := content.OneLine(c.text(s, tag)); strings.Contains(address, "@") {
			return person + " <" + address + ">"
		}
	}
	return person
}

// message writes one whose fixed properties have a header of some size, and that lies inside depth others.
func (c *converter) message(s *storage, header, depth int) string {
	const recipientHeader, attachedHeader = 8, 24
	c.charset = charsetOf(cmp.Or(s.fixed(messageCodePage, header), s.fixed(bodyCodePage, header)))
	var out strings.Builder
	field := func(name, value string) { fmt.Fprintf(&out, "%s: %s\n", name, content.OneLine(value)) }
	field("From", c.person(s, senderName, senderSMTP, senderAddress))
	for _, r := range s.each("__recip") {
		field(cmp.Or(map[uint8]string{2: "Cc", 3: "Bcc"}[uint8(r.fixed(recipientKind, recipientHeader))], "To"), c.person(r, recipientName, recipientSMTP, recipientAddress))
	}
	if ticks := cmp.Or(s.fixed(sentTime, header), s.fixed(receivedTime, header)); ticks > 0 {
		const before1970 = 11_644_473_600 // seconds, from 1601
		field("Date", time.Unix(int64(ticks/1e7)-before1970, 0).UTC().Format(time.RFC1123Z))
	}
	field("Subject", mime.BEncoding.Encode("utf-8", c.text(s, subject)))
	field("Message-Id", c.text(s, messageID))
	field("In-Reply-To", c.text(s, inReplyTo))
	out.WriteString("Content-Type: multipart/mixed; boundary=part\n")
	part := func(kind, disposition string, data []byte) {
		fmt.Fprintf(&out, "\n--part\nContent-Type: %s\nContent-Disposition: %s\nContent-Transfer-Encoding: base64\n\n%s", content.OneLine(kind), disposition, base64.StdEncoding.EncodeToString(data))
	}
	if text := c.text(s, plainBody); strings.TrimSpace(text) != "" {
		part("text/plain; charset=utf-8", "inline", []byte(text))
	} else if page := s.stream(htmlBody, "0102"); page != nil {
		part("text/html; charset="+charsetOf(s.fixed(bodyCodePage, header)), "inline", page)
	} else if page := c.text(s, htmlBody); page != "" {
		part("text/html; charset=utf-8", "inline", []byte(page))
	} else if s.stream(rtfBody, "0102") != nil {
		c.problems = append(c.problems, content.Problem{Reason: content.Unsupported, Cause: "its body is only in Outlook's compressed RTF", Remedy: "save the message as text or HTML, and add that"})
	}
	for _, a := range s.each("__attach") {
		disposition := "attachment"
		if c.text(a, contentID) != "" {
			disposition = "inline"
		}
		named := mime.FormatMediaType(disposition, map[string]string{"filename": cmp.Or(c.text(a, longName), c.text(a, shortName), c.text(a, recipientName))})
		if inner := a.inner[attachedMessage]; inner == nil {
			part(cmp.Or(c.text(a, attachedType), "application/octet-stream"), named, a.stream(attachedData, "0102"))
		} else if own := c.charset; depth < content.MaxNesting {
			part("message/rfc822", named, []byte(c.message(inner, attachedHeader, depth+1)))
			c.charset = own
		} else {
			c.problems = append(c.problems, *content.Over("%d files within files", content.MaxNesting))
		}
	}
	if !strings.Contains(out.String(), "\n--part\n") {
		part("text/plain", "inline", nil)
	}
	return out.String() + "\n--part--\n"
}
