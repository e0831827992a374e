package engine

import (
	"context"
	"errors"

	"github.com/gloss/gloss/index"
)

// StatusRequest asks what became of the files in a scope. Dates and fields do
// not narrow the list of files, since those of an unread file are unknown.
type StatusRequest struct{ Scope Scope }

// Status says what is in the index, and what could not be read into it.
type Status struct {
	Totals Totals       `json:"totals"`
	Roots  []Root       `json:"roots"`
	Files  []FileStatus `json:"files"`
	// Multilingual is set if the index uses the multilingual embedder.
	Multilingual bool `json:"multilingual"`
	// UnfinishedRemoval is set while words that have left the index are still to be erased. Sync finishes it.
	UnfinishedRemoval bool `json:"unfinished_removal"`

	empty bool // the whole index is
}

// Totals count a Status. Files is the sum of the four states.
type Totals struct {
	Files     int `json:"files"`
	Read      int `json:"read"`
	OCR       int `json:"ocr"`
	Partial   int `json:"partial"`
	Skipped   int `json:"skipped"`
	Documents int `json:"documents"`
	Passages  int `json:"passages"`
	// Embedded counts the passages that have a vector so far.
	Embedded int `json:"embedded"`
}

// Root is a file or folder that was added, with its options.
type Root struct {
	Path    string              `json:"path"`
	Folder  bool                `json:"folder"`
	Exclude []string            `json:"exclude,omitempty"`
	Tags    map[string][]string `json:"tags,omitempty"`
	OCRLang string              `json:"ocr_lang,omitempty"`
	// Problems say why it could not be listed, the last time.
	Problems []Problem `json:"problems"`
}

// FileStatus says what became of a file.
type FileStatus struct {
	Path string `json:"path"`
	// State is "read", "ocr" (read whole, some of it by OCR), "partial" or "skipped".
	State     string    `json:"state"`
	Documents int       `json:"documents"`
	OCRPages  int       `json:"ocr_pages"`
	Problems  []Problem `json:"problems"`
}

// Status reports on the index as it was last brought up to date.
func (e *Engine) Status(ctx context.Context, req StatusRequest) (*Status, error) {
	return with(ctx, e, nil, func(ctx context.Context, _ *call) (*Status, error) { return statusOf(ctx, e.view(req.Scope)) })
}

func statusOf(ctx context.Context, view *index.View) (*Status, error) {
	out := &Status{Roots: []Root{}, Files: []FileStatus{}}
	s, err := view.Status(ctx)
	if errors.Is(err, index.ErrEmpty) {
		out.empty = true
		return out, nil
	} else if err != nil {
		return nil, err
	}
	out.Multilingual, out.UnfinishedRemoval = s.Multilingual, s.Unfinished
	for _, r := range s.Roots {
		out.Roots = append(out.Roots, Root{r.Path, r.Folder, r.Excludes, r.Tags, r.OCRLang, problemsOf(r.Problems)})
	}
	states := map[string]int{}
	for _, f := range s.Files {
		out.Files = append(out.Files, FileStatus{f.Path, f.State, f.Documents, f.OCRPages, problemsOf(f.Problems)})
		states[f.State]++
	}
	c, err := view.Count(ctx)
	out.Totals = Totals{len(s.Files), states[index.StateRead], states[index.StateOCR], states[index.StatePartial], states[index.StateSkipped], c.Documents, c.Passages, c.Vectors}
	return out, err
}

func problemsOf(problems []index.Problem) []Problem {
	out := []Problem{}
	for _, p := range problems {
		out = append(out, problemOf(p))
	}
	return out
}
