package office

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func extent(name string, side int) string {
	return fmt.Sprintf(`<%s cx="%d" cy="%[2]d"/>`, name, side*914400)
}

func docxPicture(side int) string {
	return "<w:p><w:r><w:drawing>" + extent("wp:extent", side) + `<a:blip r:embed="scan.png"/></w:drawing></w:r></w:p>`
}

func slidePicture(side int) string {
	return `<p:pic><a:blip r:embed="p"/><p:spPr><a:xfrm>` + extent("a:ext", side) + "</a:xfrm></p:spPr></p:pic>"
}

// withOCR reads a file whose pictures hold their own bytes as words, or else all have a problem.
func withOCR(t *testing.T, read content.Reader, all parts, problem content.Reason) content.Result {
	src := contenttest.Source("a", contenttest.Zip(t, all))
	plain := src.Nested
	src.Nested = func(ctx context.Context, name string, data []byte) content.Result {
		if name != "scan.png" {
			t.Errorf("the picture is named %q", name)
		}
		if problem != "" {
			return (&content.Problem{Reason: problem, Cause: "unread", Remedy: "retry"}).Result()
		}
		r := plain(ctx, name, data)
		r.OCRPages = 1
		return r
	}
	return contenttest.Read(t, read, src)
}

func deckWithPicture(slides ...string) parts {
	more := parts{"ppt/media/scan.png": "scanned words"}
	for i := range slides {
		more[fmt.Sprintf("ppt/slides/_rels/slide%d.xml.rels", i+1)] = rels("p image ../media/scan.png")
	}
	return pptxParts(more, slides...)
}

func TestPicturesAreReadWhereTheyMayBeTheText(t *testing.T) {
	scan, titled := parts{"scan.png": "scanned words"}, shape("title", drawn("", "Seals"))
	text := odtParts("", `<text:p><draw:frame><draw:image xlink:href="Pictures/scan.png"/></draw:frame></text:p>`)
	text["Pictures/scan.png"] = "scanned words"
	for name, c := range map[string]struct {
		read  content.Reader
		parts parts
		place string // empty if it is not to be read
	}{
		"alone in a DOCX":   {ReadDOCX, docxParts(docxPicture(1), scan), "picture 1"},
		"a page among text": {ReadDOCX, docxParts(para("Signed copy:")+docxPicture(7), scan), "picture 1"},
		"an illustration":   {ReadDOCX, docxParts(para("Text")+docxPicture(3), scan), ""},
		"alone in an ODT":   {ReadODT, text, "picture 1"},
		"alone on a slide":  {ReadPPTX, deckWithPicture(titled, slidePicture(1)+shape("sldNum", drawn("", "2"))), "slide 2"},
		"under a title":     {ReadPPTX, deckWithPicture(titled + slidePicture(4)), "slide 1"},
		"a logo":            {ReadPPTX, deckWithPicture(titled + slidePicture(1)), ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := withOCR(t, c.read, c.parts, "")
			if len(r.Documents) != 1 || len(r.Problems) > 0 || (r.OCRPages == 1) != (c.place != "") {
				t.Fatalf("got %+v", r)
			}
			if c.place != "" {
				contenttest.At(t, r.Documents[0], "scanned words", c.place)
				if r := withOCR(t, c.read, c.parts, content.NeedsOCR); len(r.Problems) != 1 || r.Problems[0].Reason != content.NeedsOCR {
					t.Errorf("without OCR, the problems are %+v", r.Problems)
				}
			}
		})
	}
}

func TestWordlessPicturesAreReportedTogetherIfTheyAreAllThereIs(t *testing.T) {
	r := withOCR(t, ReadPPTX, deckWithPicture(slidePicture(7), shape("title", drawn("", "View"))+slidePicture(7), slidePicture(7)), content.NoText)
	if len(r.Problems) != 1 || r.Problems[0].Cause != "picture on slide 1, picture on slide 3: unread" {
		t.Errorf("got %+v", r.Problems)
	}
}

func TestEmbeddedFilesAreReadOrReported(t *testing.T) {
	object := func(id string) string {
		return `<w:p><w:r><w:object><o:OLEObject r:id="` + id + `"/></w:object></w:r></w:p>`
	}
	all := docxParts(object("costs.xlsx")+`<w:altChunk r:id="part.html"/>`+object("plan.bin"), parts{"costs.xlsx": "cells", "part.html": "page", "plan.bin": "raw"})
	r := contenttest.Read(t, ReadDOCX, contenttest.Source("a.docx", contenttest.Zip(t, all)))
	if len(r.Documents) != 1 || len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, "embedded file 3: ") {
		t.Fatalf("got %+v", r)
	}
	wantLines(t, r.Documents[0], "cells", "page")
}
