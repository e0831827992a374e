// Package pdf reads PDF files with PDFium, which runs as WebAssembly with no access
// to files or the network. Pages that are pictures go through package ocr.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// maxHandles is how many references an instance of PDFium holds before it is replaced.
const maxHandles = 500_000

// Read reads a PDF and the files attached to it. Pages that cannot be read are named
// in the problems, and the others are kept.
func Read(ctx context.Context, src content.Source) content.Result {
	if !bytes.Contains(src.Data[:min(len(src.Data), 1028)], []byte("%PDF")) {
		return content.Broken("PDF", errors.New("it does not begin as one")).Result()
	}
	pool, err := engine()
	if err != nil {
		return (&content.Problem{Reason: content.Stopped, Cause: fmt.Sprintf("the PDF reader did not start (%v)", err), Remedy: "free some memory, and add it again"}).Result()
	}
	src.Step(0, 1) // compiling PDFium is not this file's time
	f, err := open(ctx, pool, src.Data)
	if err != nil {
		return unopened(ctx, err, src.Data).Result()
	}
	defer func() { _ = f.Close() }()
	count, err := f.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.doc})
	switch {
	case err != nil || count.PageCount <= 0:
		return content.Broken("PDF", errors.New("its list of pages is empty or loops")).Result()
	case count.PageCount > content.MaxPages:
		return content.Over("%d pages", content.MaxPages).Result()
	}
	var r content.Result
	var pages []*layout.Page
	var unread ocr.Unread
	total, size := count.PageCount, 0
	for i := range total {
		p := f.read(ctx, i, src.OCRLang)
		if pages, size = append(pages, p.Page), size+p.size; p.recognized {
			r.OCRPages++
		}
		unread.Add(i+1, p.problem)
		switch src.Step(i+1, total); {
		case ctx.Err() != nil:
			return ocr.Interrupted(ctx).Result()
		case size > content.MaxText:
			return content.Over("%d MiB of text", content.MaxText>>20).Result()
		case f.handles > maxHandles:
			fresh, err := open(ctx, pool, src.Data)
			if err != nil {
				return unopened(ctx, err, src.Data).Result()
			}
			_ = f.Close()
			f = fresh
		}
	}
	if r.Problems = unread.Problems(); cutShort(src.Data) {
		r.Problems = append(r.Problems, *content.Broken("PDF", errNoEnd))
	}
	var b content.Builder
	layout.Write(&b, pages, f.outline(), func() { src.Step(total, total) })
	f.attachments(ctx, src, &b, &r)
	if b.Len() > 0 || len(r.Problems) == 0 {
		r.Documents = []content.Document{b.Document(f.title())}
	}
	return r
}

var errNoEnd = errors.New("its end is missing")

// cutShort reports whether objects follow the last end-of-file mark. PDFium opens
// some such files, and shows what is missing as empty pages.
func cutShort(data []byte) bool {
	return bytes.Contains(data[bytes.LastIndex(data, []byte("%%EO"))+1:], []byte(" obj"))
}

func unopened(ctx context.Context, err error, data []byte) *content.Problem {
	switch {
	case ctx.Err() != nil:
		return ocr.Interrupted(ctx)
	case errors.Is(err, pdfiumerrors.ErrPassword):
		return content.Protected()
	case errors.Is(err, pdfiumerrors.ErrSecurity):
		return &content.Problem{Reason: content.Locked, Cause: "it is locked with a certificate or DRM", Remedy: "get a copy without the lock, and add that"}
	case cutShort(data):
		err = errNoEnd
	case errors.Is(err, pdfiumerrors.ErrFormat):
		err = errors.New("its structure cannot be read")
	}
	return content.Broken("PDF", err)
}
