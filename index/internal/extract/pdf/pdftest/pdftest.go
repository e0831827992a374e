// Package pdftest writes small PDF files for tests.
package pdftest

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"image"
	"strings"
)

// A File is a PDF of US Letter pages: 612 points wide and 792 high.
type File struct {
	Pages []*Page
	Title string
	// Catalog and Trailer are more entries for those dictionaries, in PDF's syntax.
	Catalog, Trailer string
	// Objects are numbered from FirstObject, for entries to refer to.
	Objects []string
}

// FirstObject is the number of the first of a File's Objects.
const FirstObject = 7

// Text returns a PDF with a page for each string. Its lines are wrapped at the
// margin, and an empty line parts paragraphs.
func Text(pages ...string) []byte {
	var f File
	for _, text := range pages {
		f.Pages = append(f.Pages, new(Page).Lines(72, 100, 80, text))
	}
	return f.Bytes()
}

// Of returns a PDF of some pages.
func Of(pages ...*Page) []byte { return File{Pages: pages}.Bytes() }

// Locked returns a PDF that does not open without a password.
func Locked() []byte {
	key := strings.Repeat("5a", 32)
	return File{
		Pages:   []*Page{new(Page).Text(72, 100, "Locked")},
		Objects: []string{"<</Filter/Standard/V 1/R 2/P -44/O<" + key + ">/U<" + key + ">>>"},
		Trailer: fmt.Sprintf("/Encrypt %d 0 R/ID[<01><01>]", FirstObject),
	}.Bytes()
}

// Looping returns a PDF whose tree of pages holds itself.
func Looping() []byte {
	return bytes.Replace(Text("Looping"), fmt.Appendf(nil, "/Kids[%d 0 R", FirstObject), []byte("/Kids[2 0 R"), 1)
}

// Stream returns a stream object.
func Stream(entries, data string) string {
	return fmt.Sprintf("<<%s/Length %d>>\nstream\n%s\nendstream", entries, len(data), data)
}

// Bytes writes the file. The objects of its pages follow its Objects.
func (f File) Bytes() []byte {
	const latin = "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Helvetica%s>>"
	objects := append([]string{
		"<</Type/Catalog/Pages 2 0 R" + f.Catalog + ">>",
		"", // the tree of pages
		"<</Title<FEFF" + utf16Hex(f.Title) + ">>>",
		fmt.Sprintf(latin, ""),
		fmt.Sprintf(latin, "-Bold"),
		"<</F 4 0 R/B 5 0 R/H" + unicodeFont("H") + "/V" + unicodeFont("V") + ">>",
	}, f.Objects...)
	var kids strings.Builder
	for i := range f.Pages {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1+i)
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(f.Pages), &kids)
	var streams []string
	firstStream := len(objects) + len(f.Pages) + 1
	for _, p := range f.Pages {
		contents, pictures := firstStream+len(streams), ""
		streams = append(streams, Stream("", p.ops))
		for i, picture := range p.pictures {
			pictures += fmt.Sprintf("/P%d %d 0 R", i, firstStream+len(streams))
			streams = append(streams, pictureStream(picture))
		}
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R/Resources<</Font 6 0 R/XObject<<%s>>>>%s>>", contents, pictures, p.Entries))
	}
	objects = append(objects, streams...)
	out, xref := []byte("%PDF-1.7\n"), fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		xref = fmt.Appendf(xref, "%010d 00000 n \n", len(out))
		out = fmt.Appendf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out, "%strailer\n<</Size %d/Root 1 0 R/Info 3 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", xref, len(objects)+1, f.Trailer, len(out))
}

// unicodeFont is a font whose codes are UTF-16, for horizontal (H) or vertical (V) writing.
func unicodeFont(direction string) string {
	return "<</Type/Font/Subtype/Type0/BaseFont/Ryumin-Light/Encoding/UniJIS-UTF16-" + direction +
		"/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/Ryumin-Light/DW 1000" +
		"/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 6>>" +
		"/FontDescriptor<</Type/FontDescriptor/FontName/Ryumin-Light/Flags 6/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>"
}

func pictureStream(picture *image.Gray) string {
	var packed strings.Builder
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	_, _ = w.Write(picture.Pix)
	_ = w.Close()
	size := picture.Rect.Size()
	return Stream(fmt.Sprintf("/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode", size.X, size.Y), packed.String())
}
