package pdf

import (
	"bytes"
	"context"
	"image/jpeg"
	"math"

	"github.com/klippa-app/go-pdfium/requests"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// longSide is a picture's size in pixels: sharp on a screen, and enough for OCR.
const longSide = 2000

// Draw makes a picture of each highlight's page.
func Draw(ctx context.Context, data []byte, highlights []content.Highlight, ocrLang string) (r content.Result) {
	pool, err := engine()
	var f *file
	if err == nil {
		f, err = open(ctx, pool, data)
	}
	if err != nil {
		return unopened(ctx, err, data).Result()
	}
	defer func() { _ = f.Close() }()
	for _, h := range highlights {
		picture, err := f.draw(ctx, h, ocrLang)
		if err != nil {
			return content.Broken("PDF", err).Result()
		}
		r.Pictures = append(r.Pictures, picture)
	}
	return r
}

func (f *file) draw(ctx context.Context, h content.Highlight, ocrLang string) (p content.Picture, _ error) {
	loaded, _, err := f.load(h.Page - 1)
	if err != nil {
		return p, err
	}
	defer f.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
	ref := requests.Page{ByReference: &loaded.Page}
	drawn, err := f.RenderPageInPixels(&requests.RenderPageInPixels{Page: ref, Width: longSide, Height: longSide})
	if err != nil {
		return p, err
	}
	defer drawn.Cleanup()
	picture := drawn.Result.RenderedImage
	size := picture.Bounds().Size()

	boxes, err := f.marked(ref, h, size.X, size.Y)
	if boxes == nil && ocr.Check(ocrLang) == nil {
		boxes = layout.Find(ocr.Words(ctx, picture, int(math.Round(72*drawn.Result.PointToPixelRatio)), ocrLang), h.Before, h.Quote)
	}
	if err != nil {
		return p, err
	}
	p = content.Picture{Page: h.Page, Boxes: [][4]float64{}}
	for _, b := range boxes {
		p.Boxes = append(p.Boxes, [4]float64{b.X0 / float64(size.X), b.Y0 / float64(size.Y), b.X1 / float64(size.X), b.Y1 / float64(size.Y)})
	}
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 80})
	p.JPEG = encoded.Bytes()
	return p, err
}

// marked finds a highlight in a page's own text, and returns its boxes in pixels.
func (f *file) marked(ref requests.Page, h content.Highlight, width, height int) (boxes []layout.Box, _ error) {
	if _, err := f.artwork(ref); err != nil { // it widens text that would be lost
		return nil, err
	}
	t, err := f.text(ref)
	if err != nil {
		return nil, err
	}
	for _, b := range layout.Find(t.glyphs, h.Before, h.Quote) {
		var corners []float64
		for _, at := range [][2]float64{{b.X0, b.Y0}, {b.X1, b.Y1}} {
			pixel, err := f.FPDF_PageToDevice(&requests.FPDF_PageToDevice{Page: ref, SizeX: width, SizeY: height, PageX: at[0], PageY: -at[1]})
			if err != nil {
				return nil, err
			}
			corners = append(corners, float64(pixel.DeviceX), float64(pixel.DeviceY))
		}
		boxes = append(boxes, layout.Between(corners[0], corners[1], corners[2], corners[3]))
	}
	return boxes, nil
}
