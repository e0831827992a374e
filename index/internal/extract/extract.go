// Package extract turns the bytes of a file into documents.
//
// A format is an entry in the table of formats, and its reader a package below
// this one. Readers run in a child process, so that no file can hang the caller,
// crash it or take its memory. The child is the caller's own executable.
package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/legacy"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/extract/outline"
	"github.com/gloss/gloss/index/internal/extract/pdf"
	"github.com/gloss/gloss/index/internal/structure"
)

// Version is the extractor's fingerprint. Raise it when any format's output
// changes: files are then read again by the next add or sync.
const Version = 2

// A Job is a file to read. Its fields are those of a content.Source.
type Job struct {
	Name              string
	Data              []byte
	Encoding, OCRLang string
	// Draw, if set, asks for pictures of a PDF's pages in place of its text.
	Draw []content.Highlight
}

// CheckOptions returns an error unless both are empty or well formed.
func CheckOptions(encoding, ocrLang string) error {
	if err := content.CheckEncoding(encoding); err != nil || ocrLang == "" {
		return err
	}
	return ocr.CheckLang(ocrLang)
}

// Tools returns a fingerprint of the optional programs that are installed.
func Tools() string { return fmt.Sprint(ocr.Installed(), " ", legacy.Installed()) }

// read reads a file, and those inside it.
func read(ctx context.Context, job Job, step func(done, total int)) content.Result {
	return (&reading{step: step, bytes: content.MaxUnpacked + len(job.Data)}).read(ctx, job, 0)
}

// A reading holds what is left of the limits that all the files inside one file share.
type reading struct {
	step  func(done, total int)
	bytes int
	files int
}

// read reads a file that lies inside depth others.
func (g *reading) read(ctx context.Context, job Job, depth int) content.Result {
	if depth > 0 {
		g.bytes, g.files = g.bytes-len(job.Data), g.files+1
	}
	switch {
	case depth > content.MaxNesting:
		return content.Over("%d files within files", content.MaxNesting).Result()
	case g.bytes < 0 || g.files > content.MaxInner:
		return content.Over("%d files inside one, or %d MiB of them", content.MaxInner, content.MaxUnpacked>>20).Result()
	}
	if problem := Check(job.Name, int64(len(job.Data))); problem != nil {
		return problem.Result()
	}
	if job.Draw != nil {
		return pdf.Draw(ctx, job.Data, job.Draw, job.OCRLang)
	}
	f := formatOf(job.Name, job.Data)
	if problem := f.check(int64(len(job.Data))); problem != nil {
		return problem.Result()
	}
	r := f.read(ctx, content.Source{
		Name: job.Name, Data: job.Data, Encoding: job.Encoding, OCRLang: job.OCRLang, Step: g.step, Check: Check,
		Nested: func(ctx context.Context, name string, data []byte) content.Result {
			return g.read(ctx, Job{Name: name, Data: data, Encoding: job.Encoding, OCRLang: job.OCRLang}, depth+1)
		},
	})
	r.Documents = slices.DeleteFunc(r.Documents, func(d content.Document) bool { return strings.TrimSpace(d.Text) == "" })
	if len(r.Documents)+len(r.Problems) == 0 && f.traits&textual == 0 {
		r.Problems = []content.Problem{{Reason: content.NoText, Cause: "it holds no text", Remedy: "if it shows some when it is opened, save it as PDF and add that"}}
	}
	for i, d := range r.Documents {
		if f.traits&prose != 0 {
			outline.Infer(&r.Documents[i])
		}
		if f.traits&(prose|typed) != 0 {
			r.Documents[i].Blocks = structure.Find(d.Text, r.Documents[i].Blocks)
		}
		if f.traits&prose != 0 {
			outline.HeadClauses(&r.Documents[i])
		}
		for _, values := range d.Fields {
			for k := range values {
				values[k] = content.Tidy(values[k])
			}
		}
	}
	return r
}
