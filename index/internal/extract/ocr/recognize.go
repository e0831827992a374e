package ocr

import (
	"bytes"
	"cmp"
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
// With no lang, it is English, or the script that the picture seems to have. The picture is used up.
func Recognize(ctx context.Context, page *layout.Page, picture *image.Gray, dpi int, lang string) (bool, *content.Problem) {
	grids := gridsIn(picture)
	var tables []*image.Gray
	for _, g := range grids {
		tables = append(tables, g.lift(picture))
	}
	lines, problem, err := sheet{ctx, picture, dpi, wholePage}.read(lang)
	for _, table := range tables {
		cells, unread, failed := sheet{ctx, table, dpi, oneBlock}.read(lang)
		lines, problem, err = append(lines, cells...), cmp.Or(problem, unread), cmp.Or(err, failed)
	}
	if err != nil {
		return false, &content.Problem{Reason: content.Stopped, Cause: fmt.Sprintf("Tesseract failed (%v)", err), Remedy: "check that `tesseract` works, and add it again"}
	}
	if problem == nil && len(lines) > 0 && confidence(lines...) < sure {
		problem = NoWords()
		problem.Cause = "OCR could not make out all the words as " + orDefault(lang)
		lines = slices.DeleteFunc(lines, func(l line) bool { return confidence(l) < sure })
	}
	size := picture.Bounds().Size()
	scale := 842 / math.Max(float64(size.X), float64(size.Y)) // as if it were a sheet of A4
	if dpi > 0 {
		scale = 72 / float64(dpi)
	}
	var rules []image.Rectangle
	for _, g := range grids {
		rules = append(rules, g.rules...)
	}
	glyphs, straight := glyphsOf(lines, rules, scale)
	page.Add(layout.Box{X1: float64(size.X) * scale, Y1: float64(size.Y) * scale}, glyphs, straight)
	return len(glyphs) > 0, problem
}

// Words returns the words in a picture, with their boxes in pixels, or none if OCR fails.
func Words(ctx context.Context, picture image.Image, dpi int, lang string) (words []layout.Glyph) {
	lines, _, _ := sheet{ctx, picture, dpi, wholePage}.read(lang)
	for _, w := range slices.Concat(lines...) {
		words = append(words, layout.Glyph{Text: w.text, Box: w.Box})
	}
	return words
}

// Tesseract's ways to find the lines of a picture.
const (
	scriptOnly = "0"
	anyWayUp   = "1" // it is slower, and its data is optional
	wholePage  = "3"
	oneBlock   = "6"
)

// A sheet is a picture to read.
type sheet struct {
	ctx     context.Context
	picture image.Image
	dpi     int
	mode    string
}

func (s sheet) read(lang string) ([]line, *content.Problem, error) {
	lines, err := s.lines(orDefault(lang))
	if err != nil || lang != "" {
		return lines, nil, err
	}
	lines, problem := s.inOwnScript(lines)
	return lines, problem, nil
}

func (s sheet) lines(lang string) ([]line, error) {
	tsv, err := s.tesseract(s.mode, "-l", lang, "-c", "tessedit_create_tsv=1")
	lines := parse(tsv)
	if err == nil && len(lines) > 0 && confidence(lines...) < sure && s.mode == wholePage {
		if tsv, err := s.tesseract(anyWayUp, "-l", lang, "-c", "tessedit_create_tsv=1"); err == nil && confidence(parse(tsv)...) > confidence(lines...) {
			lines = parse(tsv)
		}
	}
	return lines, err
}

func (s sheet) tesseract(mode string, options ...string) (string, error) {
	// Tesseract reads input that is no picture as a list of files to open, so it
	// gets nothing but what is encoded here.
	var encoded bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, s.picture); err != nil {
		return "", err
	}
	args := append([]string{"stdin", "stdout", "--psm", mode}, options...)
	if s.dpi > 0 {
		args = append(args, "--dpi", strconv.Itoa(s.dpi))
	}
	return run(s.ctx, program, encoded.Bytes(), args...)
}
