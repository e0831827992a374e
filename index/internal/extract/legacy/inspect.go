package legacy

import (
	"bytes"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A finding is what a file's bytes say about it. They must be looked at, because
// LibreOffice takes whatever it does not know for plain text, and garbles it.
type finding struct {
	readAs    string // the extension of its true format, if that needs no converting
	is        string // the extension of its true format, if that does
	encrypted bool   // but perhaps with Excel's built-in password, which LibreOffice knows
}

// Word 2, Write, WordPerfect, and Excel 2 to 5 without a container.
var ancient = []string{"\xdb\xa5", "\x31\xbe", "\xffWPC", "\x09\x00\x04\x00", "\x09\x02\x06\x00", "\x09\x04\x06\x00", "\x09\x08"}

func inspect(format string, data []byte) (finding, *content.Problem) {
	head := string(data[:min(len(data), 2048)])
	starts := func(prefix string) bool { return strings.HasPrefix(head, prefix) }
	switch {
	case len(data) == 0:
		return finding{}, &content.Problem{Reason: content.NoText, Cause: "it is empty", Remedy: "get a whole copy, or remove it"}
	case starts("\xd0\xcf\x11\xe0"):
		return inspectCompound(format, data)
	case starts("PK\x03\x04"):
		return inspectArchive(format, data)
	case starts(`{\rtf`):
		if !closed(data) {
			return finding{}, content.Broken(format, errors.New("its end is missing"))
		}
		return finding{is: ".rtf"}, nil
	case starts("%PDF-"):
		return finding{readAs: ".pdf"}, nil
	case slices.ContainsFunc(ancient, starts), strings.Contains(head, "office/word/2003/wordml"), strings.Contains(head, "<Workbook"),
		strings.Contains(head, "<?mso-application"):
		return finding{}, nil
	}
	// Web applications export pages and text under the names of Word and Excel.
	switch lower := strings.ToLower(strings.ReplaceAll(head, "\x00", "")); {
	case !strings.HasPrefix(http.DetectContentType(data), "text/"):
	case strings.Contains(lower, "mime-version:"):
		return finding{readAs: ".eml"}, nil
	case strings.Contains(lower, "<html"), strings.Contains(lower, "<table"), strings.Contains(lower, "<!doctype html"):
		return finding{readAs: ".html"}, nil
	case format == "XLS":
		return finding{readAs: ".csv"}, nil
	case format == "DOC", format == "RTF":
		return finding{readAs: ".txt"}, nil
	}
	return finding{}, content.Broken(format, errors.New("it does not start like one"))
}

// closed reports whether the outermost group of an RTF file ends.
func closed(rtf []byte) bool {
	if bytes.Contains(rtf, []byte(`\bin`)) {
		return true // raw bytes follow, whose braces do not count
	}
	depth := 0
	for i := 0; i < len(rtf); i++ {
		switch rtf[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return true
			}
		}
	}
	return false
}

func inspectArchive(format string, data []byte) (finding, *content.Problem) {
	a, problem := content.OpenArchive(format, data)
	switch {
	case problem != nil:
		return finding{}, problem
	case a.Has("word/document.xml"):
		return finding{readAs: ".docx"}, nil
	case a.Has("xl/workbook.xml"):
		return finding{readAs: ".xlsx"}, nil
	case a.Has("ppt/presentation.xml"):
		return finding{readAs: ".pptx"}, nil
	}
	manifest, problem := a.Read("META-INF/manifest.xml")
	switch {
	case problem != nil:
		return finding{}, problem
	case bytes.Contains(manifest, []byte("encryption-data")):
		return finding{}, content.Protected()
	}
	// This finds damage, and a part that unpacks to too much, before LibreOffice meets it.
	if _, problem := a.Read("content.xml"); problem != nil {
		return finding{}, problem
	}
	switch kind, _ := a.Read("mimetype"); {
	case bytes.Contains(kind, []byte(".text")):
		return finding{readAs: ".odt"}, nil
	case bytes.Contains(kind, []byte(".spreadsheet")):
		return finding{is: ".ods"}, nil
	case bytes.Contains(kind, []byte(".presentation")):
		return finding{is: ".odp"}, nil
	}
	return finding{}, nil
}
