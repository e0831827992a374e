package content_test

import (
	"archive/zip"
	"bytes"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func TestArchiveFindsPartsHoweverTheyAreSpelled(t *testing.T) {
	a, problem := content.OpenArchive("DOCX", contenttest.Zip(t, map[string]string{`Word\Document.xml`: "text"}))
	if problem != nil {
		t.Fatal(problem)
	}
	for _, name := range []string{"word/document.xml", "/WORD/document.xml", "word/media/../document.xml"} {
		if data, problem := a.Read(name); !a.Has(name) || string(data) != "text" {
			t.Errorf("%s: got %q, %v", name, data, problem)
		}
	}
	if _, p := a.Read("other.xml"); a.Has("other.xml") || p == nil || p.Reason != content.Damaged {
		t.Errorf("a missing part gave %v", p)
	}
}

func TestArchiveThatIsCutShortIsDamaged(t *testing.T) {
	data := contenttest.Zip(t, map[string]string{"a": "text"})
	if _, p := content.OpenArchive("DOCX", data[:len(data)/2]); p == nil || p.Reason != content.Damaged {
		t.Errorf("got %v", p)
	}
}

func TestArchiveHoldsPartsToTheirStatedSize(t *testing.T) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, size := range map[string]uint64{"huge": content.MaxUnpacked + 1, "understated": 2, "most": content.MaxUnpacked - 10} {
		part, err := w.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: 4, UncompressedSize64: size})
		if err != nil {
			t.Fatal(err)
		}
		part.Write([]byte("text"))
	}
	w.Close()
	a, problem := content.OpenArchive("EPUB", out.Bytes())
	if problem != nil {
		t.Fatal(problem)
	}
	// The limit is on all reads together.
	for _, c := range []struct {
		name string
		want content.Reason
	}{{"huge", content.TooLarge}, {"understated", content.Damaged}, {"most", content.Damaged}, {"most", content.TooLarge}} {
		if _, p := a.Read(c.name); p == nil || p.Reason != c.want {
			t.Errorf("%s gave %v, want %s", c.name, p, c.want)
		}
	}
}
