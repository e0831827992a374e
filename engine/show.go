package engine

import "context"

// ShowRequest names a document: a path and, inside a corpus or a mailbox, an id.
type ShowRequest struct {
	Path, ID string
	Scope    Scope
}

// Document is a text as it was indexed. Sources' offsets point into Text.
type Document struct {
	Path  string `json:"path"`
	ID    string `json:"id"`
	Rev   string `json:"rev"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Show returns an indexed document.
func (e *Engine) Show(ctx context.Context, req ShowRequest) (*Document, error) {
	return with(ctx, e, nil, func(ctx context.Context, _ *call) (*Document, error) {
		d, err := e.view(req.Scope).Document(ctx, req.Path, req.ID)
		return (*Document)(d), err
	})
}
