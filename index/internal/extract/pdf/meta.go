package pdf

import (
	"context"
	"regexp"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// maxBookmarks also ends an outline that loops.
const maxBookmarks = 20_000

// notTitle matches what programs write when nobody gave a title: file names and defaults.
var notTitle = regexp.MustCompile(`(?i)^(?:microsoft (?:word|powerpoint|excel) - .*|.*\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|html?|tex|dvi|e?ps|indd|qx[dp]|fm|cdr|dwg|tiff?|jpe?g|png)|` +
	`(?:untitled|unbenannt|sans titre|no title|title|unknown|none|\(anonymous\)|(?:untitled |scanned |new )?do[ck]ument|scan|scanned image|image|print|layout|slide|book|sheet|(?:powerpoint[ -])?pr[eä]sentation|无标题|無題)[-_ \d]*|` +
	`[a-z]:\\.*|(?:/|\w+://|about:)\S*|\S*_\S*|\PL*)$`)

// title returns the title in the file's metadata, or "" if that is no real one.
func (f *file) title() string {
	meta, err := f.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: f.doc, Tag: "Title"})
	if err != nil {
		return ""
	}
	if title := content.OneLine(content.Tidy(meta.Value)); len(title) <= content.MaxHeading && !notTitle.MatchString(title) {
		return title
	}
	return ""
}

// outline returns the bookmarks that can be read and that lead to a page.
func (f *file) outline() (marks []layout.Bookmark) {
	left := maxBookmarks
	var walk func(parent *references.FPDF_BOOKMARK, level int)
	walk = func(parent *references.FPDF_BOOKMARK, level int) {
		child, err := f.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: f.doc, Bookmark: parent})
		if err != nil || level > 8 {
			return
		}
		for mark := child.Bookmark; mark != nil && left > 0; {
			left--
			title, err := f.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: *mark})
			if page := f.target(*mark); err == nil && page > 0 {
				marks = append(marks, layout.Bookmark{Title: title.Title, Page: page, Level: level})
			}
			walk(mark, level+1)
			next, err := f.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: f.doc, Bookmark: *mark})
			if err != nil {
				return
			}
			mark = next.Bookmark
		}
	}
	walk(nil, 1)
	return marks
}

// target returns the number of a bookmark's page, or 0.
func (f *file) target(mark references.FPDF_BOOKMARK) int {
	dest, err := f.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: f.doc, Bookmark: mark})
	if err != nil || dest.Dest == nil {
		return 0
	}
	page, err := f.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: f.doc, Dest: *dest.Dest})
	if err != nil {
		return 0
	}
	return page.Index + 1
}

// attachments appends the files inside the PDF. In a portfolio they are all that it holds.
func (f *file) attachments(ctx context.Context, src content.Source, b *content.Builder, r *content.Result) {
	attached, err := f.GetAttachments(&requests.GetAttachments{Document: f.doc})
	if err != nil {
		problem := content.Broken("PDF", err)
		problem.Cause = "its attachments were not read: " + problem.Cause
		r.Problems = append(r.Problems, *problem)
		return
	}
	for _, a := range attached.Attachments {
		name := content.OneLine(content.Tidy(a.Name))
		inner := src.Nested(ctx, name, a.Content)
		for _, d := range inner.Documents {
			b.Append(name, "attachment "+name, d)
		}
		for _, p := range inner.Problems {
			p.Cause = "attachment " + name + ": " + p.Cause
			r.Problems = append(r.Problems, p)
		}
		if r.OCRPages += inner.OCRPages; inner.Encoding != "" {
			r.Encoding = inner.Encoding
		}
		if b.Len() > content.MaxText {
			r.Problems = append(r.Problems, *content.Over("%d MiB of text", content.MaxText>>20))
			return
		}
	}
}
