package pdftest

import (
	"fmt"
	"image"
	"image/draw"
	"strings"
	"unicode/utf16"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
)

// Leading is the distance between the lines of Page.Lines.
const Leading = 13

// A Page is drawn by its methods, which return it. They measure in points from the
// top left corner, to the baseline of text.
type Page struct {
	Entries  string // more for its dictionary, such as "/Rotate 90"
	ops      string
	pictures []*image.Gray
}

// Raw adds operators in PDF's syntax.
func (p *Page) Raw(format string, args ...any) *Page {
	p.ops += fmt.Sprintf(format, args...) + "\n"
	return p
}

// Text draws a line in 10 points. It is in Windows-1252, or else in Japan's character set.
func (p *Page) Text(x, y float64, text string) *Page { return p.show("F", 10, x, y, text) }

// Bold draws a line in bold type of some size.
func (p *Page) Bold(x, y, size float64, text string) *Page { return p.show("B", size, x, y, text) }

// Vertical draws Japanese downwards.
func (p *Page) Vertical(x, y float64, text string) *Page { return p.show("V", 10, x, y, text) }

func (p *Page) show(font string, size, x, y float64, text string) *Page {
	latin, err := charmap.Windows1252.NewEncoder().String(text)
	codes := fmt.Sprintf("%X", latin)
	if err != nil {
		if codes = utf16Hex(text); font != "V" {
			font = "H"
		}
	}
	return p.Raw("BT/%s %g Tf %g %g Td<%s>Tj ET", font, size, x, 792-y, codes)
}

// Lines draws text, wrapped at spaces to a width in characters.
func (p *Page) Lines(x, y float64, width int, text string) *Page {
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width && strings.Contains(line[:width], " ") {
			cut := strings.LastIndexByte(line[:width], ' ')
			p.Text(x, y, line[:cut])
			line, y = line[cut+1:], y+Leading
		}
		p.Text(x, y, line)
		y += Leading
	}
	return p
}

// Row draws cells that begin a step apart.
func (p *Page) Row(x, y, step float64, cells ...string) *Page {
	for i, cell := range cells {
		p.Text(x+float64(i)*step, y, cell)
	}
	return p
}

// Rule draws a straight line.
func (p *Page) Rule(x0, y0, x1, y1 float64) *Page {
	return p.Raw("0.5 w %g %g m %g %g l S", x0, 792-y0, x1, 792-y1)
}

// Picture draws a picture over the whole page.
func (p *Page) Picture(picture *image.Gray) *Page {
	p.pictures = append(p.pictures, picture)
	return p.Raw("q 612 0 0 792 0 0 cm/P%d Do Q", len(p.pictures)-1)
}

// Scan returns a picture of a page with some lines of Latin text, at 150 dpi. A tab
// moves on to the next column of a table.
func Scan(text string) *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 1275, 1650))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	regular, err := opentype.Parse(goregular.TTF)
	if err != nil {
		panic(err)
	}
	face, err := opentype.NewFace(regular, &opentype.FaceOptions{Size: 14, DPI: 150})
	if err != nil {
		panic(err)
	}
	for i, line := range strings.Split(text, "\n") {
		for j, cell := range strings.Split(line, "\t") {
			(&font.Drawer{Dst: picture, Src: image.Black, Face: face, Dot: fixed.P(150+250*j, 300+38*i)}).DrawString(cell)
		}
	}
	return picture
}

func utf16Hex(text string) (hex string) {
	for _, unit := range utf16.Encode([]rune(text)) {
		hex += fmt.Sprintf("%04X", unit)
	}
	return hex
}
