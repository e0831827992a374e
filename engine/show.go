package engine

import "context"

// ShowRequest names a document: a path and, inside a corpus, a mailbox or an archive, an id.
type ShowRequest struct {
	Path, ID string
	Scope    Scope
	// Structure asks for its Blocks and Tables too.
	Structure bool
}

// Document is a text as it was indexed. Sources' offsets point into Text.
type Document struct {
	Path   string  `json:"path"`
	ID     string  `json:"id"`
	Rev    string  `json:"rev"`
	Title  string  `json:"title"`
	Text   string  `json:"text"`
	Blocks []Block `json:"blocks,omitempty"`
	Tables []Table `json:"tables,omitempty"`
}

// Show returns an indexed document.
func (e *Engine) Show(ctx context.Context, req ShowRequest) (*Document, error) {
	return with(ctx, e, nil, func(ctx context.Context, _ *call) (*Document, error) {
		d, err := e.view(req.Scope).Document(ctx, req.Path, req.ID)
		if err != nil {
			return nil, err
		}
		shown := &Document{Path: d.Path, ID: d.ID, Rev: d.Rev, Title: d.Title, Text: d.Text}
		if req.Structure {
			shown.Blocks, shown.Tables = blocksOf(d), tablesOf(d)
		}
		return shown, nil
	})
}
