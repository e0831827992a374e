package ocr

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

// seesChinese stands in for Tesseract before a Chinese page, with the languages in $LANGS.
const seesChinese = `#!/bin/sh
word() { printf '5\t1\t1\t1\t1\t%s\t%s00\t10\t90\t20\t%s\t%s\n' "$1" "$1" "$2" "$3"; }
case "$*" in
--list-langs) echo List:; printf '%s\n' $LANGS ;;
*"--psm 0"*) echo 'Script: Han' ;;
*chi_sim*) word 1 95 押金三十天内退还 ;;
*) word 1 40 HRaet; word 2 35 ARIRiE; word 3 45 BAtt ;;
esac
`

func TestAChineseScanIsReadOrNamedButIsNeverLatinNoise(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if err := os.WriteFile(filepath.Join(dir, program), []byte(seesChinese), 0o700); err != nil {
		t.Fatal(err)
	}
	picture := encode(t, strip(sentence), imaging.PNG)
	t.Setenv("LANGS", "eng osd")
	r := contenttest.Read(t, ReadPicture, contenttest.Source("a.png", picture))
	if len(r.Problems) != 1 || !strings.Contains(r.Problems[0].Remedy, "chi-sim") || len(r.Documents) > 0 && strings.Contains(r.Documents[0].Text, "HR") {
		t.Errorf("without the language: %+v", r)
	}
	t.Setenv("LANGS", "eng osd chi_sim")
	if got := strings.TrimSpace(contenttest.One(t, ReadPicture, "a.png", picture).Text); got != "押金三十天内退还" {
		t.Errorf("got %q", got)
	}
}
