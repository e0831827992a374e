package mail

import (
	"context"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

// withAttachments reads a message, and returns the names and data that it handed on.
func withAttachments(t *testing.T, parts ...string) (r content.Result, nested []string) {
	t.Helper()
	src := contenttest.Source("a.eml", []byte(sender+multipart("mixed", append([]string{"\nSee these."}, parts...)...)))
	asText := src.Nested
	src.Nested = func(ctx context.Context, name string, data []byte) content.Result {
		nested = append(nested, name+"="+string(data))
		switch path.Ext(name) {
		case ".eml":
			return ReadEML(ctx, contenttest.Source(name, data))
		case ".docx":
			return content.Protected().Result()
		case ".pdf":
			var b content.Builder
			b.Mark(content.Mark{Page: 2, Place: "page 2"})
			b.Paragraph("Net 30.")
			return content.Result{Documents: []content.Document{b.Document("")}, OCRPages: 1}
		}
		return asText(ctx, name, data)
	}
	return contenttest.Read(t, ReadEML, src), nested
}

func TestAttachmentsAreReadAndTheirProblemsNamed(t *testing.T) {
	r, _ := withAttachments(t,
		"Content-Type: application/msword; name=locked.docx\n\nx",
		"Content-Type: application/pdf; name=terms.pdf\n\nx",
		"Content-Type: message/rfc822\n\nSubject: Earlier\n\nOne sack.")
	d := r.Documents[0]
	contenttest.At(t, d, "See these", "body, line 1")
	contenttest.At(t, d, "locked.docx", "attachment locked.docx")
	contenttest.At(t, d, "Net 30", "attachment terms.pdf, page 2", "terms.pdf")
	contenttest.At(t, d, "One sack", "attachment unnamed-3.eml, body, line 1", "unnamed-3.eml")
	if len(r.Problems) != 1 || r.Problems[0].Reason != content.Locked || !strings.HasPrefix(r.Problems[0].Cause, "attachment locked.docx: ") || r.OCRPages != 1 {
		t.Errorf("got %+v, and %d pages by OCR", r.Problems, r.OCRPages)
	}
}

func TestAttachmentsAreHandedOnWithANameAndTheirOwnBytes(t *testing.T) {
	const attached = "Content-Disposition: attachment; "
	for _, c := range [][2]string{
		{attached + "filename=\"a.bin\"\nContent-Transfer-Encoding: base64\n\nAA0K/w==", "a.bin=\x00\r\n\xff"},
		{attached + "filename*=utf-8''caf%C3%A9.txt\n\nx", "café.txt=x"},
		{attached + "filename*0*=gb2312''%BF%A7;\n filename*1*=%B7%C8.txt\n\nx", "咖啡.txt=x"},
		{attached + "filename=\"=?utf-8?q?caf=C3=A9.txt?=\"\n\nx", "café.txt=x"},
		{attached + "filename=price list.txt; size=1\n\nx", "price list.txt=x"},
		{attached + "filename=\"../../a.txt\"\n\nx", "a.txt=x"},
		{"Content-Type: application/pdf; name=\"Minutes 4.3.2024\"\n\nx", "Minutes 4.3.2024.pdf=x"},
		{"Content-Type: text/csv; charset=latin1\n\ncaf\xe9", "unnamed-1.csv=café"},
		{"Content-Type: image/png\n" + attached + "filename=scan.png\n\nx", "scan.png=x"},
		{multipart("digest", "\nSubject: Hi\n\nx"), "unnamed-1.eml=Subject: Hi\n\nx"},
	} {
		if r, nested := withAttachments(t, c[0]); !slices.Equal(nested, []string{c[1]}) || len(r.Problems) > 0 {
			t.Errorf("%q gave %q and %v", c[0], nested, r.Problems)
		}
	}
}

func TestASmallPictureInTheBodyIsDecoration(t *testing.T) {
	const picture = "Content-Type: image/png\nContent-ID: <logo>\n\n"
	if _, nested := withAttachments(t, picture+"x", picture+strings.Repeat("y", maxLogo+1)); len(nested) != 1 || !strings.HasSuffix(nested[0], "y") {
		t.Errorf("%d pictures were read, want the large one", len(nested))
	}
}
