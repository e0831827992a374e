package pdf

import (
	"errors"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/pdf/layout"
)

// maxChars is the most characters on one page. A page of small print has 20,000.
const maxChars = 2_000_000

var (
	errTooDense = errors.New("too many characters on one page")

	boldName   = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi|(?:cm|sf|ec)(?:bx|sx|ssbx)`)
	italicName = regexp.MustCompile(`(?i)ital|obli|(?:cm|sf|ec)ti`)
)

// text is the characters of a page, in the order in which they are drawn.
type text struct {
	glyphs          []layout.Glyph
	unprintable     int // characters
	words, unmapped int
	symbols         string // the font of the last word, if it is one of signs
}

// garbled reports whether the fonts give numbers of glyphs in place of characters.
func (t text) garbled() bool {
	return t.unprintable > max(8, len(t.glyphs)) || 2*t.unmapped > t.words && 12*t.unprintable > len(t.glyphs)
}

func (f *file) text(page requests.Page) (t text, err error) {
	loaded, err := f.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return t, err
	}
	ref := loaded.TextPage
	defer f.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: ref})
	count, err := f.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: ref})
	if err != nil {
		return t, err
	}
	if count.Count > maxChars {
		return t, errTooDense
	}
	var g layout.Glyph
	var high rune // the first half of a surrogate pair
	for i := range count.Count {
		code, err := f.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: ref, Index: i})
		if err != nil {
			return t, err
		}
		r := rune(code.Unicode)
		switch {
		case r >= 0xd800 && r < 0xdc00:
			high = r
			continue
		case utf16.IsSurrogate(r):
			r = utf16.DecodeRune(high, r)
		case r == 2 || r == 0xfffe || r == 0xad || r == '‐': // PDFium marks a hyphen at the end of a line
			r = '-'
		case r == '\r' || r == '\n' || r == 0x200b || r == 0xfeff: // where lines end is judged from the boxes
			continue
		case unicode.IsSpace(r):
			made, err := f.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: ref, Index: i})
			if err != nil {
				return t, err
			}
			g.Space, g.Typed = true, g.Typed || !made.IsGenerated
			continue
		}
		if unicode.IsControl(r) || r == unicode.ReplacementChar || unicode.Is(unicode.Co, r) && r>>8 != 0xf0 {
			t.unprintable++
			continue
		}
		box, err := f.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: ref, Index: i})
		if err != nil {
			return t, err
		}
		origin, err := f.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: ref, Index: i})
		if err != nil {
			return t, err
		}
		// Asking for the style is dear, so it is done once for a word.
		moved := math.Abs(origin.X-g.X) + math.Abs(-origin.Y-g.Y)
		level := g.Turn%2 == 0 && -origin.Y == g.Y || g.Turn%2 == 1 && origin.X == g.X
		if g.Space || len(t.glyphs) == 0 || !level || moved > 1.5*g.Size || t.symbols != "" || r == '¨' || r == 'þ' || r == 'ý' || r>>8 == 0xf0 {
			if err := f.style(ref, i, &g, &t); err != nil {
				return t, err
			}
		}
		g.Text, g.Box, g.X, g.Y = content.Symbols(t.symbols, string(r)), boxOf(box.Rect), origin.X, -origin.Y
		if sum := g.Width() + g.Height() + g.X + g.Y + g.Size; !math.IsNaN(sum) && !math.IsInf(sum, 0) {
			t.glyphs = append(t.glyphs, g)
		}
		g.Space, g.Typed = false, false
	}
	return t, nil
}

func (f *file) style(ref references.FPDF_TEXTPAGE, i int, g *layout.Glyph, t *text) error {
	matrix, err := f.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: ref, Index: i})
	if err != nil {
		return err
	}
	size, err := f.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: ref, Index: i})
	if err != nil {
		return err
	}
	m := matrix.Matrix
	dx, dy := float64(m.A)*math.Copysign(1, size.FontSize), -float64(m.B)*math.Copysign(1, size.FontSize)
	g.Turn = layout.Turn(dx, dy)
	g.Style = layout.Style{Size: max(0.1, math.Abs(size.FontSize*float64(m.A*m.D-m.B*m.C))/max(math.Hypot(dx, dy), 1e-9))}
	// Some fonts have no name, and are then taken as plain.
	if font, err := f.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: ref, Index: i}); err == nil {
		style, ok := f.fonts[font.FontName]
		if !ok {
			style = layout.Style{Bold: boldName.MatchString(font.FontName), Italic: italicName.MatchString(font.FontName)}
			f.fonts[font.FontName] = style
		}
		t.symbols = symbolFont(font.FontName)
		const forceBold = 1 << 18
		g.Bold, g.Italic = style.Bold || font.Flags&forceBold != 0, style.Italic
	}
	if fill, err := f.FPDFText_GetFillColor(&requests.FPDFText_GetFillColor{TextPage: ref, Index: i}); err == nil {
		darkest := min(fill.R, fill.G, fill.B)
		g.Translucent = fill.A < 120
		g.Faint = g.Translucent || darkest > 175 && darkest < 250
	}
	t.words++
	if mapped, err := f.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: ref, Index: i}); err == nil && mapped.HasUnicodeMapError {
		t.unmapped++
	}
	return nil
}

// symbolFont returns the name by which package content knows a font of signs, or "".
func symbolFont(name string) string {
	switch {
	case strings.Contains(name, "Wingdings2"), strings.Contains(name, "Wingdings 2"):
		return "Wingdings 2"
	case strings.Contains(name, "Wingdings3"), strings.Contains(name, "Wingdings 3"):
		return ""
	case strings.Contains(name, "Wingdings"):
		return "Wingdings"
	case strings.Contains(name, "ZapfDingbats"), strings.Contains(name, "ZaDb"):
		return "ZapfDingbats"
	}
	return ""
}

// widen gives a text object an outline. PDFium leaves out text that has no width,
// and a vertical line in a font that the file does not embed has none.
func (f *file) widen(object references.FPDF_PAGEOBJECT) {
	_, _ = f.FPDFPageObj_SetStrokeWidth(&requests.FPDFPageObj_SetStrokeWidth{PageObject: object, StrokeWidth: 1})
	_, _ = f.FPDFTextObj_SetTextRenderMode(&requests.FPDFTextObj_SetTextRenderMode{PageObject: object, TextRenderMode: enums.FPDF_TEXTRENDERMODE_FILL_STROKE})
	// Its box is worked out again when it is moved.
	_, _ = f.FPDFPageObj_Transform(&requests.FPDFPageObj_Transform{PageObject: object, Transform: structs.FPDF_FS_MATRIX{A: 1, D: 1}})
}

// boxOf turns the y axis over: PDF's points up.
func boxOf(r structs.FPDF_FS_RECTF) layout.Box {
	return layout.Between(float64(r.Left), -float64(r.Top), float64(r.Right), -float64(r.Bottom))
}
