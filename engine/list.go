package engine

import (
	"context"
	"errors"

	"github.com/gloss/gloss/index"
)

// ListRequest asks for the documents in a scope.
type ListRequest struct{ Scope Scope }

// ListResult holds documents, by path and then as they stand in their file.
type ListResult struct {
	Documents []Entry `json:"documents"`
}

// Entry names a document.
type Entry struct {
	Path  string `json:"path"`
	ID    string `json:"id"`
	Rev   string `json:"rev"`
	Title string `json:"title"`
}

// Scope returns the scope that holds only this document.
func (d Entry) Scope() Scope { return Scope{In: []string{d.Path}, IDs: []string{d.ID}} }

// List returns the documents in a scope. Status tells of the files that gave none.
func (e *Engine) List(ctx context.Context, req ListRequest) (*ListResult, error) {
	return with(ctx, e, nil, func(ctx context.Context, _ *call) (*ListResult, error) {
		entries, err := e.view(req.Scope).List(ctx)
		result := &ListResult{Documents: []Entry{}}
		for _, d := range entries {
			result.Documents = append(result.Documents, Entry{d.Path, d.ID, d.Rev, d.Title})
		}
		if errors.Is(err, index.ErrEmpty) {
			err = nil
		}
		return result, err
	})
}
