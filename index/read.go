package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/extract/legacy"
	"github.com/gloss/gloss/index/internal/extract/ocr"
	"github.com/gloss/gloss/index/internal/walk"
)

// A Section is body text, and the heading or title above it.
type Section struct{ Heading, Text string }

// ReadFile reads a file as Add would, and indexes nothing. It is an error if none
// of the file can be read.
func ReadFile(ctx context.Context, path, encoding, ocrLang string) (sections []Section, _ []Problem, _ error) {
	if err := extract.CheckOptions(encoding, ocrLang); err != nil {
		return nil, nil, invalidError{err}
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if info.IsDir() {
		return nil, nil, invalidError{fmt.Errorf("%s is a folder; name one file", path)}
	}
	if problem := refusal(walk.Entry{Path: path, Info: info}); problem != nil {
		return nil, nil, fmt.Errorf("%s was not read: %w", path, problem)
	}
	job := extract.Job{Name: filepath.Base(path), Encoding: encoding, OCRLang: ocrLang}
	if job.Data, err = os.ReadFile(path); err != nil {
		return nil, nil, err
	}
	var extractor extract.Extractor
	defer extractor.Close()
	result, err := extractor.Read(ctx, job, func(int, int) {})
	if err == nil && len(result.Documents) == 0 && len(result.Problems) > 0 {
		err = fmt.Errorf("%s was not read: %w", path, &result.Problems[0])
	}
	for _, d := range result.Documents {
		for _, s := range d.Sections {
			above := append([]string{d.Title}, s.Headings...)
			sections = append(sections, Section{above[len(above)-1], d.Text[s.Start:s.End]})
		}
	}
	return sections, result.Problems, err
}

// Programs reports whether the optional programs are installed: Tesseract, and LibreOffice.
func Programs() (scans, office bool) { return ocr.Installed() != "", legacy.Installed() }
