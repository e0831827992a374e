package engine

import (
	"context"

	"github.com/gloss/gloss/index"
)

// AddRequest names files to index.
type AddRequest struct {
	// Paths are files, folders and JSONL corpora.
	Paths []string
	// Encoding is for files that do not say theirs and are not UTF-8. It is
	// remembered for each of them.
	Encoding string
	// Reembed replaces vectors that another embedder made.
	Reembed bool
	OnEvent func(Event)
}

// AddResult says what Add did.
type AddResult struct {
	// These count files.
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	// These count the passages that were written, and that were embedded.
	Passages int    `json:"passages"`
	Embedded int    `json:"embedded"`
	Skipped  []Skip `json:"skipped"`
}

// Skip is a file, or part of one, that was not read.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Detail gives the cause and the remedy.
	Detail string `json:"detail"`
}

// Add brings the index up to date with some paths, at the cost of what changed.
// A file that cannot be read is reported in the result, and is no error. If Add
// is stopped, what it finished is kept and the next Add goes on from there.
func (e *Engine) Add(ctx context.Context, req AddRequest) (*AddResult, error) {
	ctx, c, end, err := e.begin(ctx, req.OnEvent)
	if err != nil {
		return nil, err
	}
	defer end()
	report, err := e.index.Add(ctx, index.AddRequest{
		Paths: req.Paths, Encoding: req.Encoding, Reembed: req.Reembed,
		OnProgress: func(p index.Progress) {
			c.emit(Event{Stage: p.Stage, Subject: p.Path, Done: int64(p.Done), Total: int64(p.Total)})
		},
	})
	if err != nil {
		return nil, err
	}
	result := &AddResult{report.Added, report.Updated, report.Unchanged, report.Removed, report.Passages, report.Embedded, []Skip{}}
	for _, s := range report.Skipped {
		result.Skipped = append(result.Skipped, Skip{s.Path, string(s.Reason), s.Detail})
	}
	return result, nil
}
