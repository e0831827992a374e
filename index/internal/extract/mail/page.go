package mail

import (
	"cmp"
	"context"
	"errors"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// ReadMHTML reads a web page that was saved with its parts in one MIME message: the page and its frames.
func ReadMHTML(ctx context.Context, src content.Source) content.Result {
	root, err := parseMessage(withLineFeeds(src.Data))
	if err != nil {
		return content.Broken("MHTML", err).Result()
	}
	r := reading{src: src}
	var b content.Builder
	var first content.Document
	for _, body := range r.collect(ctx, root, 0) {
		if r.result.Encoding = cmp.Or(r.result.Encoding, body.encoding); body.problem != nil {
			r.report("", *body.problem)
		} else if body.html && !body.isEmpty() {
			if b.Len() == 0 {
				first = body.Document
			}
			b.Include(body.Document)
		}
	}
	if b.Len() == 0 && len(r.result.Problems) == 0 {
		return content.Broken("MHTML", errors.New("it holds no page with text")).Result()
	}
	d := b.Document(cmp.Or(first.Title, r.headerText("the title", root.header.Get("Subject"))))
	d.Fields, d.Date = first.Fields, cmp.Or(first.Date, dateOf(root.header.Get("Date")))
	r.result.Documents = []content.Document{d}
	return r.result
}
