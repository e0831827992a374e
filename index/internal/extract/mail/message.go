// Package mail reads messages, with their attachments, mailboxes, and pages that were saved as MIME.
package mail

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadEML reads a message and its attachments as one document.
func ReadEML(ctx context.Context, src content.Source) content.Result {
	data := withLineFeeds(src.Data)
	if bytes.HasPrefix(data, []byte("From ")) {
		_, data, _ = bytes.Cut(data, []byte("\n")) // it was saved from a mailbox
	}
	r, err := readMessage(ctx, src, data)
	if err != nil {
		return content.Broken("EML", err).Result()
	}
	return r
}

// withLineFeeds undoes what editors do to a saved file: a byte order mark, UTF-16,
// or lines that end in CR alone.
func withLineFeeds(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		if text, _, problem := content.Decode(data, ""); problem == nil {
			data = []byte(text)
		}
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
}

// A reading is the state of one message that is being read.
type reading struct {
	src         content.Source
	result      content.Result
	charset     string // the first that a part declares
	attachments []part
	parts       int
}

// readMessage returns one document, or an error if data is no message.
func readMessage(ctx context.Context, src content.Source, data []byte) (content.Result, error) {
	root, err := parseMessage(data)
	if err != nil {
		return content.Result{}, err
	}
	r := reading{src: src}
	bodies := r.collect(ctx, root, 0)
	fields := r.fields(root.header)

	var b content.Builder
	b.Mark(content.Mark{Place: "headers"})
	var lines []string
	for _, name := range []string{"From", "To", "Cc", "Bcc", "Date", "Subject"} {
		if values := fields[strings.ToLower(name)]; len(values) > 0 {
			lines = append(lines, name+": "+values[0])
		}
	}
	b.Paragraph(strings.Join(lines, "\n"))
	date := dateOf(root.header.Get("Date"))
	if !date.IsZero() {
		fields["date"] = append(fields["date"], date.Format(time.DateOnly))
	}
	line, bodyStart := 1, b.Len()
	for _, body := range bodies {
		r.result.Encoding = cmp.Or(r.result.Encoding, body.encoding)
		switch {
		case body.problem != nil:
			r.report("the body", *body.problem)
		case body.isEmpty():
		case body.html:
			b.Append("", "body", body.Document)
		default:
			text := strings.TrimRight(body.Text, " \n") + "\n\n"
			b.Mark(content.Mark{Place: "body", Unit: "line", N: line})
			b.Write(text)
			line += strings.Count(text, "\n")
		}
	}
	bodyEnd := b.Len()
	for i, p := range r.attachments {
		if b.Len() > content.MaxText {
			r.report("", *content.Over("%d MiB of text", content.MaxText>>20))
			break
		}
		r.attach(ctx, &b, p, i+1)
		src.Step(i+1, len(r.attachments))
	}
	d := b.Document(cmp.Or(fields["subject"]...))
	d.Fields, d.Date = fields, date
	markQuotes(&d, bodyStart, bodyEnd)
	r.result.Documents = []content.Document{d}
	return r.result, nil
}

// report notes a problem with a part of the message, or with all of it if what is empty.
func (r *reading) report(what string, p content.Problem) {
	if what != "" {
		p.Cause = what + ": " + p.Cause
	}
	r.result.Problems = append(r.result.Problems, p)
}
