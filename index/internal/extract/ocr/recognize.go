package ocr

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strconv"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// sure is the confidence, of 100, below which a picture may be lying on its
// side, or be in another script.
const sure = 60

// Recognize adds the words in a picture to a page, and reports whether there were any.
// There may be both words and a problem. Check must have passed. If dpi is 0, Tesseract estimates it.
func Recognize(ctx context.Context, page *layout.Page, picture *image.Gray, dpi int, lang string) (bool, *content.Problem) {
	lines, err := readLines(ctx, picture, dpi, lang)
	if err != nil {
		return false, &content.Problem{Reason: content.Stopped, Cause: fmt.Sprintf("Tesseract failed (%v)", err), Remedy: "check that `tesseract` works, and add it again"}
	}
	var problem *content.Problem
	if len(lines) > 0 && confidence(lines...) < sure {
		problem = NoWords()
		problem.Cause = "OCR could not make out all the words as " + orDefault(lang)
		lines = slices.DeleteFunc(lines, func(l line) bool { return confidence(l) < sure })
	}
	size := picture.Bounds().Size()
	scale := 842 / math.Max(float64(size.X), float64(size.Y)) // as if it were a sheet of A4
	if dpi > 0 {
		scale = 72 / float64(dpi)
	}
	glyphs := glyphsOf(lines, scale)
	page.Add(layout.Box{X1: float64(size.X) * scale, Y1: float64(size.Y) * scale}, glyphs, nil)
	return len(glyphs) > 0, problem
}

// Words returns the words in a picture, with their boxes in pixels, or none if OCR fails.
func Words(ctx context.Context, picture image.Image, dpi int, lang string) (words []layout.Glyph) {
	lines, _ := readLines(ctx, picture, dpi, lang)
	for _, w := range slices.Concat(lines...) {
		words = append(words, layout.Glyph{Text: w.text, Box: w.Box})
	}
	return words
}

func readLines(ctx context.Context, picture image.Image, dpi int, lang string) ([]line, error) {
	// Tesseract reads input that is no picture as a list of files to open, so it
	// gets nothing but what is encoded here.
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture); err != nil {
		return nil, err
	}
	read := func(mode string) ([]line, error) {
		args := []string{"stdin", "stdout", "-l", orDefault(lang), "--psm", mode, "-c", "tessedit_create_tsv=1"}
		if dpi > 0 {
			args = append(args, "--dpi", strconv.Itoa(dpi))
		}
		tsv, err := run(ctx, program, encoded.Bytes(), args...)
		return parse(tsv), err
	}
	lines, err := read("3")
	if err == nil && len(lines) > 0 && confidence(lines...) < sure {
		// Mode 1 first finds which way is up. It is slower, and its data is optional.
		if turned, err := read("1"); err == nil && confidence(turned...) > confidence(lines...) {
			lines = turned
		}
	}
	return lines, err
}
