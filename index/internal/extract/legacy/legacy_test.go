package legacy

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/office"
	"github.com/gloss/gloss/index/internal/extract/sheet"
)

// lockedWorkbook is a workbook's first record, and then the one that holds its key.
const lockedWorkbook = "\x09\x08\x02\x00\x00\x06\x2f\x00\x00\x00"

// fake puts a script in LibreOffice's place.
func fake(t *testing.T, script string) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "soffice"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+":"+os.Getenv("PATH"))
}

// watchTemporary checks that a test leaves no temporary files, in a folder whose name needs quoting.
func watchTemporary(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "a b é")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", folder)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestWithoutLibreOfficeTheRemedyIsGiven(t *testing.T) {
	if t.Setenv("PATH", ""); Installed() {
		t.Skip("LibreOffice is installed as an application, so it cannot be hidden")
	}
	contenttest.Refused(t, Read, "a.doc", compound("WordDocument", ""), content.NeedsOffice)
}

func TestFailuresOfLibreOfficeAreNamed(t *testing.T) {
	watchTemporary(t)
	fake(t, "exit 0")
	contenttest.Refused(t, Read, "a.xls", compound("Workbook", ""), content.Damaged)
	contenttest.Refused(t, Read, "a.xls", compound("Workbook", lockedWorkbook), content.Locked)
	fake(t, "exit 134")
	contenttest.Refused(t, Read, "a.xls", compound("Workbook", ""), content.Stopped)

	fake(t, "exec sleep 600")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if r := Read(ctx, contenttest.Source("a.rtf", []byte(`{\rtf1 a}`))); len(r.Problems) != 1 || r.Problems[0].Reason != content.Stopped {
		t.Errorf("got %+v", r)
	}
}

func needLibreOffice(t *testing.T) {
	if !Installed() {
		t.Skip("LibreOffice is not installed")
	}
	watchTemporary(t)
}

// converted reads a file, and returns the outcome's name and its text.
func converted(t *testing.T, name string, data []byte) (outcome string, d content.Document) {
	src := contenttest.Source(name, data)
	src.Nested = func(ctx context.Context, name string, data []byte) content.Result {
		outcome = name
		read := map[string]content.Reader{".docx": office.ReadDOCX, ".pptx": office.ReadPPTX, ".xlsx": sheet.ReadXLSX}[filepath.Ext(name)]
		return read(ctx, contenttest.Source(name, data))
	}
	r := contenttest.Read(t, Read, src)
	if len(r.Documents) != 1 || len(r.Problems) > 0 {
		t.Fatalf("%s gave %+v", name, r)
	}
	return outcome, r.Documents[0]
}

func TestFilesThatLibreOfficeSavedAreRead(t *testing.T) {
	needLibreOffice(t)
	flat := func(kind, body string) string {
		s := `<?xml version="1.0"?><office:document office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.` + kind + `"`
		for prefix, name := range map[string]string{"office": "office", "text": "text", "table": "table", "draw": "drawing", "svg": "svg-compatible"} {
			s += fmt.Sprintf(` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%s:1.0"`, prefix, name)
		}
		return s + "><office:body><office:" + kind + ">" + body + "</office:" + kind + "></office:body></office:document>"
	}
	const words = "<text:p>café 密封</text:p>"
	for _, c := range []struct{ from, source, to, place string }{
		{".fodt", flat("text", `<text:p>Rent<text:note text:note-class="footnote"><text:note-body>`+words+"</text:note-body></text:note></text:p>"), ".doc", "footnote 1"},
		{".fods", flat("spreadsheet", `<table:table table:name="Costs"><table:table-row><table:table-cell office:value-type="string">`+words+"</table:table-cell></table:table-row></table:table>"), ".xls", "sheet Costs, row 1"},
		{".fodp", flat("presentation", `<draw:page/><draw:page><draw:frame svg:width="9cm" svg:height="2cm"><draw:text-box>`+words+"</draw:text-box></draw:frame></draw:page>"), ".ppt", "slide 2"},
	} {
		data, err := convert(t.Context(), find(), contenttest.Source("", []byte(c.source)), c.from, c.to)
		if err != nil {
			t.Fatal(err)
		}
		name, d := converted(t, "-a b"+strings.ToUpper(c.to), data)
		at := strings.Index(d.Text, "café 密封")
		if place, _ := d.Place(max(at, 0)); at < 0 || place != c.place || name != "-a b"+targets[c.to] {
			t.Errorf("%s has %q at %s, want %s", name, d.Text, place, c.place)
		}
	}
}

func TestLinkedPicturesAreNotFetched(t *testing.T) {
	needLibreOffice(t)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("LibreOffice sent %s %s", r.Method, r.URL) }))
	defer server.Close()
	rtf := `{\rtf1\ansi Pay in {\deleted 30}{\revised 45} days.{\field{\*\fldinst INCLUDEPICTURE "` + server.URL + `/a.png" \\d}{\fldrslt}}\par}`
	_, d := converted(t, "a.doc", []byte(rtf))
	contenttest.At(t, d, "Pay in 45 days.", "paragraph 1")
}

func TestLinkedTextIsNotFetched(t *testing.T) {
	needLibreOffice(t)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("LibreOffice sent %s %s", r.Method, r.URL) }))
	defer server.Close()
	linked := `<?xml version="1.0"?><office:document office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text"
		xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:xlink="http://www.w3.org/1999/xlink">
		<office:body><office:text><text:section text:name="s"><text:section-source xlink:href="` + server.URL + `/a.txt" text:filter-name="Text"/>
		<text:p>As it was saved.</text:p></text:section></office:text></office:body></office:document>`
	text, err := convert(t.Context(), find(), contenttest.Source("", []byte(linked)), ".fodt", ".txt")
	if err != nil || !strings.Contains(string(text), "As it was saved.") {
		t.Errorf("%q, %v", text, err)
	}
}
