package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"math"

	"github.com/disintegration/imaging" // with the decoders of PNG, JPEG, GIF, TIFF and BMP
	"golang.org/x/image/tiff"
	_ "golang.org/x/image/webp" // for image.Decode

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

const (
	// MaxPixels is the size of the largest picture that is read.
	MaxPixels = 120_000_000
	// WorkPixels is the most that Tesseract is given. A larger picture is scaled down.
	WorkPixels = 25_000_000
)

// ReadPicture reads a PNG, JPEG, TIFF, BMP, GIF or WebP file: every page of a TIFF,
// and the first frame of an animation.
func ReadPicture(ctx context.Context, src content.Source) content.Result {
	if _, problem := measure(src.Data); problem != nil {
		return problem.Result()
	}
	starts, problem := tiffPages(src.Data)
	if problem != nil {
		return problem.Result()
	}
	if problem := Check(src.OCRLang); problem != nil {
		problem.Cause = "it is a picture, and " + problem.Cause
		return problem.Result()
	}
	var r content.Result
	var pages []*layout.Page
	var unread Unread
	total := max(1, len(starts))
	for i := range total {
		page, data := &layout.Page{}, src.Data
		if total > 1 {
			page.Number, data = i+1, tiffPage(data, starts[i])
		}
		picture, problem := decode(data)
		if problem == nil {
			var found bool
			if found, problem = Recognize(ctx, page, picture, 0, src.OCRLang); found {
				pages, r.OCRPages = append(pages, page), r.OCRPages+1
			} else if problem == nil {
				problem = NoWords()
			}
		}
		if problem != nil && total == 1 {
			r.Problems = append(r.Problems, *problem)
		} else {
			unread.Add(i+1, problem)
		}
		if src.Step(i+1, total); ctx.Err() != nil {
			return Interrupted(ctx).Result()
		}
	}
	if r.Problems = append(r.Problems, unread.Problems()...); len(pages) > 0 {
		var b content.Builder
		layout.Write(&b, pages, nil, func() { src.Step(total, total) })
		r.Documents = []content.Document{b.Document("")}
	}
	return r
}

func measure(data []byte) (pixels float64, _ *content.Problem) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return 0, undecoded(err)
	}
	if pixels = float64(config.Width) * float64(config.Height); pixels > MaxPixels {
		problem := content.Over("%d megapixels", MaxPixels/1_000_000)
		problem.Remedy = "scale it down, or cut it into parts"
		return 0, problem
	}
	return pixels, nil
}

func undecoded(err error) *content.Problem {
	if errors.As(err, new(tiff.UnsupportedError)) {
		return &content.Problem{Reason: content.Unsupported, Cause: fmt.Sprintf("this kind of TIFF cannot be read (%v)", err), Remedy: "save it as PNG or PDF, and add that"}
	}
	return content.Broken("picture", err)
}

// decode returns a picture upright, in grey, with white where it is transparent.
func decode(data []byte) (*image.Gray, *content.Problem) {
	pixels, problem := measure(data)
	if problem != nil {
		return nil, problem
	}
	picture, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return nil, undecoded(err)
	}
	width := float64(picture.Bounds().Dx())
	const longest = 30_000 // Tesseract counts pixels in 16 bits
	if scale := min(math.Sqrt(WorkPixels/pixels), longest/max(width, float64(picture.Bounds().Dy()))); scale < 1 {
		picture = imaging.Resize(picture, max(1, int(width*scale)), 0, imaging.Box)
	}
	grey := image.NewGray(picture.Bounds())
	for i := range grey.Pix {
		grey.Pix[i] = 0xff
	}
	draw.Draw(grey, grey.Rect, picture, grey.Rect.Min, draw.Over)
	return grey, nil
}
