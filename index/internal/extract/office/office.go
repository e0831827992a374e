// Package office reads DOCX, PPTX and ODT files as they would be shown with every
// tracked change accepted.
//
// Each reader parses the file's XML into nodes, turns those into blocks, and writes
// the blocks to a content.Builder. Elements are known by their local names, so the
// strict and the transitional namespaces of OOXML read alike.
package office

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A file is one reading of an office file.
type file struct {
	ctx     context.Context
	src     content.Source
	format  string
	archive *content.Archive
	out     content.Builder
	at      content.Mark // the last that was written
	title   string       // the first paragraph that is styled as one

	done, total int // slides, for progress
	elements    int // parsed so far
	made        int // bytes of text that the file asked to have repeated
	// fatal is set once the file is past a limit. Work then winds down, and nothing of it is kept.
	fatal *content.Problem

	nested   map[string]content.Result // by part
	ocrPages int
	unread   []unread
}

func open(ctx context.Context, src content.Source, format string) (*file, *content.Problem) {
	// A locked file is wrapped in the container of the old formats.
	compound := bytes.HasPrefix(src.Data, []byte("\xd0\xcf\x11\xe0"))
	switch {
	case len(src.Data) == 0:
		return nil, &content.Problem{Reason: content.NoText, Cause: "it is empty", Remedy: "get a whole copy, or remove it"}
	case compound && (hasStream(src.Data, "EncryptedPackage") || hasStream(src.Data, "DRMContent")):
		return nil, content.Protected()
	case compound && hasStream(src.Data, "PowerPoint Document"):
		return nil, misnamed(format, "in PowerPoint's old format", ".ppt")
	case compound && hasStream(src.Data, "WordDocument"):
		return nil, misnamed(format, "in Word's old format", ".doc")
	case compound && hasStream(src.Data, "Workbook"):
		return nil, misnamed(format, "in Excel's old format", ".xls")
	case bytes.HasPrefix(src.Data, []byte(`{\rtf`)):
		return nil, misnamed(format, "RTF", ".rtf")
	case bytes.HasPrefix(src.Data, []byte("%PDF-")):
		return nil, misnamed(format, "PDF", ".pdf")
	}
	archive, problem := content.OpenArchive(format, src.Data)
	return &file{ctx: ctx, src: src, format: format, archive: archive, total: 1, nested: map[string]content.Result{}}, problem
}

// hasStream reports whether a compound file seems to have a stream. It chooses a message, no more.
func hasStream(data []byte, name string) bool {
	var wide []byte
	for _, c := range []byte(name) {
		wide = append(wide, c, 0)
	}
	return bytes.Contains(data, append(wide, 0, 0))
}

func misnamed(format, is, extension string) *content.Problem {
	return &content.Problem{Reason: content.Damaged, Cause: "it is " + is + ", not " + format, Remedy: "rename it to end in " + extension + ", or save it again as " + format}
}

// foreign returns the Problem of an archive that lacks the main part of its format.
func (f *file) foreign() *content.Problem {
	for _, other := range []struct{ format, part, is, extension string }{
		{"DOCX", "word/document.xml", "a Word document", ".docx"},
		{"PPTX", "ppt/presentation.xml", "a PowerPoint presentation", ".pptx"},
		{"XLSX", "xl/workbook.xml", "an Excel workbook", ".xlsx"},
		{"ODT", "content.xml", "an OpenDocument file", ".odt, .ods or .odp"},
	} {
		if other.format != f.format && f.archive.Has(other.part) {
			return misnamed(f.format, other.is, other.extension)
		}
	}
	return content.Broken(f.format, errors.New("its main part is missing"))
}

// spend accounts for n bytes of repeated text, and reports whether to go on.
func (f *file) spend(n int) bool {
	if f.made += n; max(f.made, f.out.Len()) > content.MaxText && f.fatal == nil {
		f.fatal = content.Over("%d MiB of text", content.MaxText>>20)
	}
	return f.fatal == nil
}

// step reports progress, and whether to go on.
func (f *file) step() bool {
	f.src.Step(f.done, f.total)
	if err := f.ctx.Err(); err != nil && f.fatal == nil {
		f.fatal = &content.Problem{Reason: content.Stopped, Cause: "reading it was stopped (" + err.Error() + ")", Remedy: "add it again"}
	}
	return f.fatal == nil
}

// defaultTitle matches the titles that programs give to every file.
var defaultTitle = regexp.MustCompile(`(?i)^(|untitled|word document|slide 1|folie 1|幻灯片 1|(présentation |presentación de )?powerpoint([ -](presentation|präsentation|演示文稿|プレゼンテーション))?)$`)

// result ends the reading. The first of the dates that is valid is the document's.
func (f *file) result(title string, dates ...string) content.Result {
	if !f.spend(0) {
		return f.fatal.Result()
	}
	if defaultTitle.MatchString(content.OneLine(title)) {
		title = f.title
	}
	d := f.out.Document(title)
	for _, date := range dates {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
			// Programs write the start of their calendar for "no date".
			if t, err := time.Parse(layout, content.OneLine(date)); err == nil && t.Year() > 1970 && d.Date.IsZero() {
				d.Date = t
			}
		}
	}
	r := content.Result{Problems: f.problems(), OCRPages: f.ocrPages}
	if len(d.Sections) > 0 || len(r.Problems) == 0 {
		r.Documents = []content.Document{d}
	}
	return r
}
