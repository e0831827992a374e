package pdf

import (
	"context"
	"errors"
	"image"
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// A page is what was read of one page.
type page struct {
	*layout.Page
	size       int  // characters
	recognized bool // by OCR
	problem    *content.Problem
}

func (f *file) read(ctx context.Context, index int, lang string) page {
	p := page{Page: &layout.Page{Number: index + 1}}
	if label, err := f.FPDF_GetPageLabel(&requests.FPDF_GetPageLabel{Document: f.doc, Page: index}); err == nil && len(label.Label) <= 24 {
		p.Label = content.OneLine(content.Tidy(label.Label))
	}
	if err := f.fill(ctx, &p, lang); errors.Is(err, errTooDense) {
		p.problem = content.Over("%d characters on a page", maxChars)
	} else if err != nil {
		p.problem = content.Broken("PDF", errors.New("a page is missing or cannot be opened"))
	}
	return p
}

func (f *file) fill(ctx context.Context, p *page, lang string) error {
	loaded, strikes, err := f.load(p.Number - 1)
	if err != nil {
		return err
	}
	defer f.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
	ref := requests.Page{ByReference: &loaded.Page}
	bounds, err := f.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: ref})
	if err != nil {
		return err
	}
	edges := boxOf(bounds.Rect)
	art, err := f.artwork(ref) // first, since it widens text that would be lost
	if err != nil {
		return err
	}
	t, err := f.text(ref)
	if err != nil {
		return err
	}
	area := edges.Width() * edges.Height()
	p.size = len(t.glyphs)
	what := "a picture needs OCR"
	if t.garbled() {
		what = "text in a font that does not name its characters needs OCR"
	} else if art.addTo(p.Page, edges, t.glyphs, strikes); !art.hidesText(len(t.glyphs), area) {
		return nil
	}
	if p.problem = ocr.Check(lang); p.problem != nil {
		p.problem.Cause, p.Stamped = what+", and "+p.problem.Cause, true
		return nil
	}
	if !p.Empty() { // a stamp is read already, and would only hide what is under it
		for _, object := range art.texts {
			if _, err := f.FPDFTextObj_SetTextRenderMode(&requests.FPDFTextObj_SetTextRenderMode{PageObject: object, TextRenderMode: enums.FPDF_TEXTRENDERMODE_INVISIBLE}); err != nil {
				return err
			}
		}
	}
	dpi := max(1, int(min(300, 72*math.Sqrt(ocr.WorkPixels/area), 72*30_000/max(edges.Width(), edges.Height()))))
	drawn, err := f.RenderPageInDPI(&requests.RenderPageInDPI{Page: ref, DPI: dpi, ImageFormat: requests.RenderImageFormatGrayscale})
	if err != nil {
		return err
	}
	defer drawn.Cleanup()
	p.recognized, p.problem = ocr.Recognize(ctx, p.Page, drawn.Result.RenderedImage.(*image.Gray), dpi, lang)
	if p.problem == nil && p.Empty() {
		p.problem = ocr.NoWords()
	}
	return nil
}

// load opens a page, with what was typed into a form or onto the page as its own text.
// It also returns the lines with which text was struck out.
func (f *file) load(index int) (_ *responses.FPDF_LoadPage, strikes []layout.Box, _ error) {
	request := &requests.FPDF_LoadPage{Document: f.doc, Index: index}
	loaded, err := f.FPDF_LoadPage(request)
	if err != nil {
		return nil, nil, err
	}
	strikes = f.strikes(requests.Page{ByReference: &loaded.Page})
	flat, err := f.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: requests.Page{ByReference: &loaded.Page}, Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
	if err != nil || flat.Result != responses.FPDFPage_FlattenResultSuccess {
		return loaded, strikes, nil
	}
	// The change shows only when the page is parsed again.
	if _, err := f.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}); err != nil {
		return nil, nil, err
	}
	loaded, err = f.FPDF_LoadPage(request)
	return loaded, strikes, err
}
