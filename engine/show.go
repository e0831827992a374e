package engine

import "context"

// ShowRequest names a document: a path and, inside a corpus file, an id.
type ShowRequest struct{ Path, ID string }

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
	ctx, _, end, err := e.begin(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer end()
	d, err := e.view(Scope{}).Document(ctx, req.Path, req.ID)
	if err != nil {
		return nil, err
	}
	return &Document{d.Path, d.ID, d.Rev, d.Title, d.Text}, nil
}
