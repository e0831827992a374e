package pdf

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

const scanned = "The deposit is returned within thirty days."

// mixed returns a file whose second page is a picture, with a stamp across its words.
func mixed(stamp string) []byte {
	picture := blank().Picture(pdftest.Scan(scanned)).Bold(100, 146, 16, stamp)
	return pdftest.Of(blank().Text(72, 100, "First page."), picture, blank().Text(72, 100, "Third page."))
}

func TestAPicturePageIsRecognized(t *testing.T) {
	if problem := ocr.Check(""); problem != nil {
		t.Skip(problem)
	}
	for _, stamp := range []string{"", "RECEIVED 12 MAY"} {
		r := contenttest.Read(t, Read, contenttest.Source("a.pdf", mixed(stamp)))
		if r.OCRPages != 1 || len(r.Problems) > 0 {
			t.Fatalf("got %+v", r)
		}
		contenttest.At(t, r.Documents[0], scanned, "page 2")
		contenttest.At(t, r.Documents[0], "Third page.", "page 3")
		if stamp != "" && strings.Count(r.Documents[0].Text, stamp) != 1 {
			t.Errorf("the stamp is not there once:\n%s", r.Documents[0].Text)
		}
	}
	contenttest.Refused(t, Read, "a.pdf", pdftest.Of(blank().Picture(pdftest.Scan(""))), content.NoText)
}

func TestAPicturePageIsReportedWithoutTesseract(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for _, stamp := range []string{"", "RECEIVED 12 MAY"} {
		r := contenttest.Read(t, Read, contenttest.Source("a.pdf", mixed(stamp)))
		if len(r.Problems) != 1 || r.OCRPages != 0 {
			t.Fatalf("got %+v", r)
		}
		if p := r.Problems[0]; p.Reason != content.NeedsOCR || !strings.HasPrefix(p.Cause, "page 2 was not read") || !strings.Contains(p.Remedy, "install") {
			t.Errorf("the problem is %+v", p)
		}
		contenttest.At(t, r.Documents[0], "Third page.", "page 3")
	}
}

func TestPagesWithTheirOwnTextNeedNoOCR(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	recognized := blank().Picture(pdftest.Scan(scanned)).Raw("3 Tr").Text(72, 144, scanned)
	letterhead := blank().Picture(pdftest.Scan("")).Lines(72, 100, 80, strings.Repeat("The rent is due monthly. ", 40))
	d := one(t, pdftest.Of(recognized, letterhead))
	contenttest.At(t, d, scanned, "page 1")
	contenttest.At(t, d, "The rent", "page 2")
}
