package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/store"
)

// A Picture is a page with a quote marked on it.
type Picture = content.Picture

// Pictures draws the first pages on which some bytes of a document stand. There are none
// unless it is a PDF whose file is still, byte for byte, the one that was indexed.
func (v *View) Pictures(ctx context.Context, d *Document, start, end int) ([]Picture, error) {
	var file store.File
	var job extract.Job
	err := v.read(ctx, func(r reading) (err error) {
		if file, err = r.FileAt(d.Path); err != nil || !strings.EqualFold(filepath.Ext(d.Path), ".pdf") {
			return err
		}
		stored, err := r.Record(file.ID, d.ID)
		if stored != nil && stored.Rev == d.Rev && r.hasDocument(stored.Number) {
			job.Draw = stored.Highlights(start, end)
		}
		return err
	})
	if err != nil || job.Draw == nil || !unchanged(&file) {
		return nil, err
	}
	if job.Data, err = os.ReadFile(d.Path); err != nil || hashOf(job.Data) != file.Hash {
		return nil, nil
	}
	job.Name, job.OCRLang = filepath.Base(d.Path), file.OCRLang
	var extractor extract.Extractor
	defer extractor.Close()
	result, err := extractor.Read(ctx, job, func(int, int) {})
	if err == nil && len(result.Problems) > 0 {
		err = fmt.Errorf("%s could not be drawn: %s", d.Path, result.Problems[0].Cause)
	}
	return result.Pictures, err
}
