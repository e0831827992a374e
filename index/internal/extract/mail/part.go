package mail

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/textproto"

	"github.com/gloss/gloss/index/internal/extract/web"
)

// A part is a message, or a MIME part of one.
type part struct {
	header textproto.Header
	raw    []byte // the body, still in its transfer encoding
}

var headerLine = regexp.MustCompile(`^[A-Za-z][\w.-]*[ \t]*:`)

func parseMessage(data []byte) (part, error) {
	p := parsePart(bytes.TrimLeft(data, " \t\r\n"))
	if !slices.ContainsFunc([]string{"From", "To", "Subject", "Date", "Message-Id", "Content-Type"}, p.header.Has) {
		return part{}, errors.New("it does not begin with mail headers")
	}
	return p, nil
}

// parsePart parts the headers from the body. A line that lost its indent is mended
// if headers follow it, and otherwise begins the body.
func parsePart(data []byte) part {
	var head []byte
	kept, at, body := 0, 0, 0
	for line := range bytes.Lines(data) {
		if len(bytes.TrimSpace(line)) == 0 && (line[0] == '\r' || line[0] == '\n') {
			if body == at {
				body += len(line)
			}
			break
		}
		isHeader, indented := headerLine.Match(line), line[0] == ' ' || line[0] == '\t'
		if !isHeader && !indented {
			head = append(head, ' ')
		}
		head = append(head, line...)
		if isHeader || indented && body == at {
			kept, body = len(head), at+len(line)
		}
		at += len(line)
	}
	h, err := textproto.ReadHeader(bufio.NewReader(bytes.NewReader(append(head[:kept], "\n\n"...))))
	if err != nil {
		return part{raw: data}
	}
	return part{h, data[body:]}
}

// mediaType returns the type in lower case, without its parameters.
func (p part) mediaType() string {
	if t := p.keyword("Content-Type"); strings.Contains(t, "/") {
		return t
	}
	return "text/plain"
}

func (p part) keyword(header string) string {
	words := strings.FieldsFunc(strings.ToLower(p.header.Get(header)), func(r rune) bool { return strings.ContainsRune("; \t\"(", r) })
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

var looseParameter = regexp.MustCompile(`[;\s]([\w-]+)(?:\*\d+)?(\*?)\s*=\s*(?:"([^"]*)"|([^;]*))`)

// parameter returns a parameter of a header. Package mime gives up on the unquoted
// spaces, the repeats and the Asian charsets that mail programs write there.
func (p part) parameter(header, name string) string {
	value := p.header.Get(header)
	_, parameters, _ := mime.ParseMediaType(value)
	if v := parameters[name]; v != "" && !strings.Contains(value, "*=") {
		return v
	}
	var joined, charset string
	for _, m := range looseParameter.FindAllStringSubmatch(value, -1) {
		if !strings.EqualFold(m[1], name) {
			continue
		}
		piece := m[3] + strings.TrimSpace(m[4])
		if m[2] != "" {
			if fields := strings.SplitN(piece, "'", 3); len(fields) == 3 {
				joined, charset, piece = "", fields[0], fields[2]
			}
			if plain, err := url.PathUnescape(piece); err == nil {
				piece = plain
			}
		}
		if continues := m[0][1+len(name)] == '*'; continues || joined == "" {
			joined += piece
		}
	}
	if text, _, problem := web.Decode([]byte(joined), charset, ""); problem == nil {
		return text
	}
	return joined
}

// data undoes the transfer encoding. With an error it returns what came before.
func (p part) data() ([]byte, error) {
	encoding := p.keyword("Content-Transfer-Encoding")
	if encoding != "base64" && encoding != "quoted-printable" && !strings.Contains(encoding, "uue") {
		return p.raw, nil
	}
	// Without the part's type, go-message leaves its charset alone.
	var h message.Header
	h.Set("Content-Transfer-Encoding", encoding)
	e, err := message.New(h, bytes.NewReader(p.raw))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(e.Body)
}

// children returns the parts of a multipart, also if it is cut short. go-message's
// reader fails on a file whose lines do not all end alike.
func (p part) children() (parts []part, err error) {
	delimiter := []byte("--" + p.parameter("Content-Type", "boundary"))
	start, at := -1, 0
	for line := range bytes.Lines(p.raw) {
		rest, ok := bytes.CutPrefix(line, delimiter)
		if rest = bytes.TrimSpace(rest); ok && (len(rest) == 0 || string(rest) == "--") {
			if start >= 0 {
				// The line break before a delimiter belongs to it.
				raw := bytes.TrimSuffix(bytes.TrimSuffix(p.raw[start:at], []byte("\n")), []byte("\r"))
				parts = append(parts, parsePart(raw))
			}
			if start = at + len(line); len(rest) > 0 || len(parts) > maxParts {
				return parts, nil
			}
		}
		at += len(line)
	}
	if start < 0 {
		return nil, errors.New("the boundary of its parts is nowhere")
	}
	return append(parts, parsePart(p.raw[start:])), errors.New("its last part has no end")
}
