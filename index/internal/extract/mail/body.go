package mail

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/web"
)

const (
	maxParts = 5000 // in a message
	maxDepth = 30   // of multiparts
	maxStub  = 400  // bytes of plain text that may only point to the HTML
)

var encrypted = content.Problem{Reason: content.Locked, Cause: "it is encrypted", Remedy: "save a decrypted copy from your mail program, and add that"}

// A body is a piece of what the sender wrote.
type body struct {
	content.Document
	html     bool
	encoding string // the Source's, if it was needed
	problem  *content.Problem
}

func (b body) isEmpty() bool { return strings.TrimSpace(b.Text) == "" }

// collect returns the bodies within a part, and notes its attachments.
func (r *reading) collect(ctx context.Context, p part, depth int) []body {
	if r.parts++; r.parts > maxParts {
		if r.parts == maxParts+1 {
			r.report("", *content.Over("%d parts in a message", maxParts))
		}
		return nil
	}
	switch t := p.mediaType(); {
	case t == "multipart/encrypted":
		r.report("", encrypted)
	case strings.HasSuffix(t, "pkcs7-mime") && strings.EqualFold(p.parameter("Content-Type", "smime-type"), "signed-data"):
		r.report("", content.Problem{Reason: content.Unsupported, Cause: "its text is wrapped in an S/MIME signature", Remedy: "save it as text from your mail program, and add that"})
	case strings.HasSuffix(t, "pkcs7-mime"):
		r.report("", encrypted)
	case strings.HasPrefix(t, "multipart/"):
		return r.multipart(ctx, p, depth)
	case (t == "text/plain" || t == "text/html") && p.keyword("Content-Disposition") != "attachment" && p.fileName() == "":
		return []body{r.body(ctx, p)}
	default:
		r.attachments = append(r.attachments, p)
	}
	return nil
}

func (r *reading) multipart(ctx context.Context, p part, depth int) (bodies []body) {
	if depth == maxDepth {
		r.report("", *content.Over("%d levels of parts in a message", maxDepth))
		return nil
	}
	children, err := p.children()
	if err != nil {
		r.report("", *content.Broken("mail", err))
	}
	if err != nil && len(children) == 0 {
		return []body{r.body(ctx, p)} // its boundary is nowhere, so it may be plain text
	}
	for _, child := range children {
		if p.mediaType() == "multipart/digest" && !child.header.Has("Content-Type") {
			child.header.Set("Content-Type", "message/rfc822")
		}
		// An alternative that is not chosen may still hold attachments.
		found := r.collect(ctx, child, depth+1)
		if p.mediaType() != "multipart/alternative" {
			bodies = append(bodies, found...)
		} else if isBetter(found, bodies) {
			bodies = found
		}
	}
	return bodies
}

// isBetter compares two alternatives. Plain text wins, unless it is a stub.
func isBetter(next, chosen []body) bool {
	isHTML := func(b body) bool { return b.html }
	a, b := textOf(next), textOf(chosen)
	switch {
	case a == "" || b == "":
		return b == "" && (a != "" || len(chosen) == 0)
	case slices.ContainsFunc(chosen, isHTML):
		return !slices.ContainsFunc(next, isHTML) && !isStub(a, b)
	}
	return isStub(b, a)
}

func isStub(plain, html string) bool {
	mentions := func(s string) bool { return strings.Contains(strings.ToLower(s), "html") }
	return len(plain) <= maxStub && (len(html) > 2*len(plain) || mentions(plain) && !mentions(html) && !strings.Contains(plain, ".html"))
}

func textOf(bodies []body) string {
	var all strings.Builder
	for _, b := range bodies {
		all.WriteString(strings.TrimSpace(b.Text))
	}
	return all.String()
}

func (r *reading) body(ctx context.Context, p part) (b body) {
	data, err := p.data()
	if err != nil {
		r.report("the body", *content.Broken("mail", err))
	}
	charset := p.parameter("Content-Type", "charset")
	r.charset = cmp.Or(r.charset, charset)
	b.Text, b.encoding, b.problem = web.Decode(data, charset, r.src.Encoding)
	if b.html = p.mediaType() == "text/html"; b.html {
		// The charset of the part outranks that of the page, and the page's outranks the Source's.
		if charset != "" && b.problem == nil && b.encoding == "" {
			data = []byte("\ufeff" + b.Text)
		}
		page := web.ReadHTML(ctx, content.Source{Data: data, Encoding: r.src.Encoding})
		if len(page.Problems) > 0 {
			return body{problem: &page.Problems[0]}
		}
		return body{Document: page.Documents[0], html: true, encoding: page.Encoding}
	}
	if strings.HasPrefix(strings.TrimSpace(b.Text), "-----BEGIN PGP MESSAGE-----") {
		return body{problem: &encrypted}
	}
	if strings.EqualFold(p.parameter("Content-Type", "format"), "flowed") {
		b.Text = unflow(b.Text, strings.EqualFold(p.parameter("Content-Type", "delsp"), "yes"))
	}
	return b
}

// unflow joins the lines that the sender's program wrapped, as RFC 3676 describes.
func unflow(text string, deleteSpace bool) string {
	var out strings.Builder
	open, openQuotes := false, ""
	for line := range strings.SplitSeq(text, "\n") {
		quotes := line[:len(line)-len(strings.TrimLeft(line, ">"))]
		line = strings.TrimPrefix(line[len(quotes):], " ")
		if open && (quotes != openQuotes || line == "-- ") {
			out.WriteByte('\n')
			open = false
		}
		if !open && quotes != "" {
			out.WriteString(quotes + " ")
		}
		open, openQuotes = strings.HasSuffix(line, " ") && line != "-- ", quotes
		if !open {
			line += "\n"
		} else if deleteSpace {
			line = line[:len(line)-1]
		}
		out.WriteString(line)
	}
	return out.String()
}
