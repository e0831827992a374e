package engine

import "context"

// RemoveRequest names indexed files and folders. They need not exist any more.
type RemoveRequest struct {
	Paths   []string
	OnEvent func(Event)
}

// RemoveResult counts the files that left the index.
type RemoveResult struct {
	Removed int `json:"removed"`
}

// Remove takes files out of the index, and leaves none of their words in its own
// files. Sync does not bring them back. The files themselves are not touched.
func (e *Engine) Remove(ctx context.Context, req RemoveRequest) (*RemoveResult, error) {
	if len(req.Paths) == 0 {
		return nil, invalid("name a file or folder to remove")
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*RemoveResult, error) {
		n, err := e.index.Remove(ctx, req.Paths, c.progress)
		return &RemoveResult{n}, err
	})
}
