package pdf

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

func one(t *testing.T, data []byte) content.Document {
	t.Helper()
	return contenttest.One(t, Read, "a.pdf", data)
}

func blank() *pdftest.Page { return new(pdftest.Page) }

func wantText(t *testing.T, d content.Document, want string) {
	t.Helper()
	if got := strings.TrimSpace(d.Text); got != want {
		t.Errorf("the text is\n%s\nwant\n%s", got, want)
	}
}

func TestPagesAndLabels(t *testing.T) {
	f := pdftest.File{Catalog: "/PageLabels<</Nums[0<</S/r/St 3>>1<</S/D/St 2>>]>>", Pages: []*pdftest.Page{
		blank().Text(72, 100, "Meet at the café."), blank().Text(72, 100, "Bring the key."), blank(), blank().Text(72, 100, "Lock up."),
	}}
	d := one(t, f.Bytes())
	contenttest.At(t, d, "café", "page 1 (printed iii)")
	contenttest.At(t, d, "key", "page 2")
	if _, page := d.Place(strings.Index(d.Text, "Lock")); page != 4 {
		t.Errorf("the last page is %d", page)
	}
}

func TestTitle(t *testing.T) {
	for title, real := range map[string]bool{
		"Pump manual": true, "水泵手册": true, "Slide valves": true,
		"Microsoft Word - draft3": false, "REPORT.DOCX": false, "Untitled-1": false, "scan_0001": false, "20240301": false, `C:\work\a`: false, "PowerPoint Presentation": false,
	} {
		d := one(t, pdftest.File{Title: title, Pages: []*pdftest.Page{blank().Text(72, 100, "Text.")}}.Bytes())
		if real && d.Title != title || !real && d.Title != "" {
			t.Errorf("%q gave the title %q", title, d.Title)
		}
	}
}

func TestBadFiles(t *testing.T) {
	good := pdftest.Text("One.", "Two.", "Three.")
	for name, c := range map[string]struct {
		data []byte
		want content.Reason
	}{
		"empty":        {nil, content.Damaged},
		"a web page":   {[]byte("<html>Not found</html>"), content.Damaged},
		"looping":      {pdftest.Looping(), content.Damaged},
		"locked":       {pdftest.Locked(), content.Locked},
		"DRM":          {bytes.Replace(pdftest.Locked(), []byte("/Standard"), []byte("/EBX_HAND"), 1), content.Locked},
		"no pages":     {pdftest.Of(), content.Damaged},
		"many pages":   {pdftest.Text(make([]string, content.MaxPages+1)...), content.TooLarge},
		"a cut update": {append(bytes.Clone(good), "20 0 obj\n<</Length 99>>\nstream\nBT"...), content.Damaged},
	} {
		t.Run(name, func(t *testing.T) { contenttest.Refused(t, Read, "a.pdf", c.data, c.want) })
	}
	for n := 10; n < bytes.Index(good, []byte("trailer")); n += 97 {
		contenttest.Refused(t, Read, fmt.Sprint("cut at ", n), good[:n], content.Damaged)
	}
}

func TestBytesAroundTheFileDoNoHarm(t *testing.T) {
	data := append([]byte("\r\n\r\n"), pdftest.Text("Still whole.")...)
	wantText(t, one(t, append(data, make([]byte, 4000)...)), "Still whole.")
}

func TestAMissingPageIsNamedAndTheRestKept(t *testing.T) {
	data := bytes.Replace(pdftest.Text("One.", "Two.", "Three."), []byte("7 0 R 8 0 R"), []byte("7 0 R 0 0 R"), 1)
	r := contenttest.Read(t, Read, contenttest.Source("a.pdf", data))
	if len(r.Documents) != 1 || len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, "page 2 was not read") {
		t.Fatalf("got %+v", r)
	}
	contenttest.At(t, r.Documents[0], "Three.", "page 3")
}

func TestCancelStopsAtTheNextPage(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	src, last := contenttest.Source("a.pdf", pdftest.Text("a", "b", "c", "d")), 0
	src.Step = func(done, _ int) {
		if last = done; done == 2 {
			cancel()
		}
	}
	if r := Read(ctx, src); last != 2 || len(r.Documents) > 0 || r.Problems[0].Reason != content.Stopped {
		t.Errorf("after page %d, got %+v", last, r)
	}
}

func TestFormsAndAttachments(t *testing.T) {
	page := blank().Text(72, 100, "Deposit:")
	page.Entries = "/Annots[<</Subtype/Widget/FT/Tx/T(sum)/V(950 euros)/F 4/Rect[115 689 215 703]/AP<</N 7 0 R>>>>]"
	d := one(t, pdftest.File{
		Pages:   []*pdftest.Page{page},
		Catalog: "/Names<</EmbeddedFiles<</Names[(notes.txt)<</Type/Filespec/F(notes.txt)/EF<</F 8 0 R>>>>]>>>>",
		Objects: []string{
			pdftest.Stream("/Subtype/Form/BBox[0 0 100 14]/Resources<</Font 6 0 R>>", "BT/F 10 Tf 0 3 Td(950 euros)Tj ET"),
			pdftest.Stream("", "The key is under the mat."),
		},
	}.Bytes())
	contenttest.At(t, d, "Deposit: 950 euros", "page 1")
	contenttest.At(t, d, "under the mat", "attachment notes.txt, line 1", "notes.txt")
}

func TestStartsWithoutACache(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pool, err := start(filepath.Join(file, "cache"))
	if err != nil {
		t.Fatal(err)
	}
	defer pool.Close()
	f, err := open(t.Context(), pool, pdftest.Text("Text."))
	if err != nil {
		t.Fatal(err)
	}
	if p := f.read(t.Context(), 0, ""); p.size != len("Text.") {
		t.Errorf("read %+v", p)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pdftest.Text("One page.", "1. Another\n2. One"))
	f.Add(pdftest.Of(grid(blank(), []float64{70, 170, 270}, []float64{90, 110, 130}).Row(72, 103, 100, "a", "b").Row(72, 123, 100, "1", "2")))
	f.Add(pdftest.Looping())
	f.Add(pdftest.Locked())
	f.Fuzz(func(t *testing.T, data []byte) {
		if r := contenttest.Read(t, Read, contenttest.Source("a.pdf", data)); len(r.Documents)+len(r.Problems) == 0 {
			t.Error("neither a document nor a problem")
		}
	})
}
