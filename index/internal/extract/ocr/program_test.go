package ocr

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func TestCheckLang(t *testing.T) {
	for lang, ok := range map[string]bool{
		"": true, "eng": true, "eng+chi_sim": true, "script/Latin": true,
		"eng+": false, "eng,deu": false, "eng deu": false, "../eng": false, "--psm": false,
	} {
		if err := CheckLang(lang); (err == nil) != ok {
			t.Errorf("%q: %v", lang, err)
		}
	}
}

// A script stands in for Tesseract: it lists the languages in $LANGS, and fails on every picture.
func TestWhatIsInstalled(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	src := contenttest.Source("a.png", encode(t, strip(sentence), imaging.PNG))
	want := func(lang string, reason content.Reason, words string) {
		t.Helper()
		src.OCRLang = lang
		if r := contenttest.Read(t, ReadPicture, src); len(r.Problems) != 1 || r.Problems[0].Reason != reason || !strings.Contains(r.Problems[0].Error(), words) {
			t.Errorf("%q gave %+v, want %s with %q", lang, r, reason, words)
		}
	}
	want("", content.NeedsOCR, "install tesseract")
	if got := Installed(); got != "" {
		t.Errorf("a missing program has the fingerprint %q", got)
	}
	script := "#!/bin/sh\n[ \"$1\" = --list-langs ] && printf 'List:\\n%s\\n' \"$LANGS\" && exit\necho \"threads $OMP_THREAD_LIMIT\" >&2\nexit 1\n"
	if err := os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("LANGS", "eng")
	want("eng+chi_tra", content.NeedsOCR, "tesseract-ocr-chi-tra")
	want("eng,deu", content.NeedsOCR, "--ocr-lang")
	want("eng", content.Stopped, "threads 1")
	before := Installed()
	if before == "" || before != Installed() {
		t.Errorf("the fingerprint %q is empty or changes", before)
	}
	if t.Setenv("LANGS", "eng deu"); before == Installed() {
		t.Error("a new language left the fingerprint as it was")
	}
}

func TestUnreadNamesRanges(t *testing.T) {
	var u Unread
	for _, page := range []int{2, 3, 4, 7} {
		u.Add(page, NoWords())
	}
	if p := u.Problems(); len(p) != 1 || !strings.HasPrefix(p[0].Cause, "pages 2 to 4, 7 were not read") {
		t.Errorf("got %+v", p)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("5\t1\t1\t1\t1\t1\t10\t10\t50\t20\t96.1\t\"Quote\n5\t1\t1\t1\t1\t2\t70\t10\t50\t20\tNaN\tword\n")
	f.Fuzz(func(t *testing.T, tsv string) {
		glyphs, _ := glyphsOf(parse(tsv), nil, 1)
		for _, g := range glyphs {
			if g.Text == "" || !(g.Size >= 0 && g.Width() >= 0) {
				t.Errorf("got %+v", g)
			}
		}
	})
}
