package ocr

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

const sentence = "The deposit is returned within thirty days."

func needTesseract(t *testing.T) {
	t.Helper()
	if problem := Check(""); problem != nil {
		t.Skip(problem)
	}
}

func strip(text string) *image.NRGBA {
	return imaging.Crop(pdftest.Scan(text), image.Rect(100, 240, 1000, 340+38*strings.Count(text, "\n")))
}

func encode(t testing.TB, picture image.Image, format imaging.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := imaging.Encode(&out, picture, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestPicturesAsPeopleSaveThem(t *testing.T) {
	needTesseract(t)
	picture, clear := strip(sentence), strip(sentence)
	for p := range slices.Chunk(clear.Pix, 4) {
		p[0], p[1], p[2], p[3] = 0, 0, 0, 255-p[0]
	}
	const upsideDown = "\xff\xd8\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x03\x00\x00\x00\x00\x00\x00"
	for name, data := range map[string][]byte{
		"a.png":      encode(t, picture, imaging.PNG),
		"a.bmp":      encode(t, picture, imaging.BMP),
		"a.gif":      encode(t, picture, imaging.GIF),
		"a.tif":      encode(t, picture, imaging.TIFF),
		"clear.png":  encode(t, clear, imaging.PNG),
		"camera.jpg": append([]byte(upsideDown), encode(t, imaging.Rotate180(picture), imaging.JPEG)[2:]...),
	} {
		r := contenttest.Read(t, ReadPicture, contenttest.Source(name, data))
		if len(r.Documents) != 1 || r.OCRPages != 1 || strings.TrimSpace(r.Documents[0].Text) != sentence {
			t.Errorf("%s gave %+v", name, r)
		}
	}
}

func TestAScanInAnotherScriptIsNotPassedOffAsRead(t *testing.T) {
	needTesseract(t)
	picture := strip("Жильцы должны ежемесячно вносить плату\nза жильё, иначе залог удерживается\nдля покрытия убытков владельца.")
	r := contenttest.Read(t, ReadPicture, contenttest.Source("a.png", encode(t, picture, imaging.PNG)))
	if len(r.Problems) != 1 || !strings.Contains(r.Problems[0].Remedy, "--ocr-lang") {
		t.Errorf("%+v", r)
	}
}

func TestCrookedScans(t *testing.T) {
	needTesseract(t)
	text := "The deposit is returned within thirty days of the end\nof the lease, unless the rooms have been damaged or\nthe rent for the last month has not been paid in full to\nthe account that is named on the first page."
	for _, degrees := range []float64{1.5, 90, 180, 270} {
		d := contenttest.One(t, ReadPicture, "a.png", encode(t, imaging.Rotate(strip(text), degrees, color.White), imaging.PNG))
		if got := strings.TrimSpace(d.Text); got != content.OneLine(text) {
			t.Errorf("at %v degrees: %q", degrees, got)
		}
	}
}

func TestAScannedTableKeepsItsRows(t *testing.T) {
	needTesseract(t)
	d := contenttest.One(t, ReadPicture, "a.png", encode(t, strip("Part\tWidth\tHeight\nCover\t250\t250\nFrame\t300\t480\nPanel\t120\t640"), imaging.PNG))
	contenttest.At(t, d, "| Part | Width | Height |\n| Cover | 250 | 250 |", "paragraph 1")
}

// tiffOf writes uncompressed pages. The last one links to the first, as in a damaged file.
func tiffOf(pages ...*image.Gray) []byte {
	le := binary.LittleEndian
	out, link := []byte("II*\x00...."), 4
	for _, p := range pages {
		pixels := len(out)
		out = append(out, p.Pix...)
		le.PutUint32(out[link:], uint32(len(out)))
		tags := [][2]int{{256, p.Rect.Dx()}, {257, p.Rect.Dy()}, {258, 8}, {262, 1}, {273, pixels}, {279, len(p.Pix)}}
		out = le.AppendUint16(out, uint16(len(tags)))
		for _, tag := range tags {
			out = le.AppendUint32(append(le.AppendUint16(out, uint16(tag[0])), 4, 0, 1, 0, 0, 0), uint32(tag[1]))
		}
		link, out = len(out), append(out, out[4:8]...)
	}
	return out
}

func TestEveryPageOfATIFF(t *testing.T) {
	needTesseract(t)
	r := contenttest.Read(t, ReadPicture, contenttest.Source("fax.tif", tiffOf(pdftest.Scan("This is the cover."), pdftest.Scan(""), pdftest.Scan(sentence))))
	if r.OCRPages != 2 || len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, "page 2 was not read") {
		t.Fatalf("got %+v", r)
	}
	contenttest.At(t, r.Documents[0], sentence, "page 3")
}

func TestBadPictures(t *testing.T) {
	contenttest.Refused(t, ReadPicture, "list.png", []byte("a.png\nb.png\n"), content.Damaged)
	contenttest.Refused(t, ReadPicture, "huge.gif", []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), content.TooLarge)
	needTesseract(t)
	whole := encode(t, strip(sentence), imaging.PNG)
	contenttest.Refused(t, ReadPicture, "cut.png", whole[:len(whole)/2], content.Damaged)
	contenttest.Refused(t, ReadPicture, "blank.png", encode(t, strip(""), imaging.PNG), content.NoText)
}

func FuzzTIFFPages(f *testing.F) {
	dot := image.NewGray(image.Rect(0, 0, 2, 2))
	f.Add(tiffOf(dot, dot))
	f.Add([]byte("MM\x00*\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		starts, _ := tiffPages(data)
		for _, start := range starts {
			if rest, _ := tiffPages(tiffPage(data, start)); len(rest) == 0 || !bytes.Equal(rest[0], start) {
				t.Fatalf("the copy for page %x has the pages %x", start, rest)
			}
		}
	})
}
