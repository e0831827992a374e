package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/state"
)

// RemoveRequest names indexed files and folders. They need not exist any more.
type RemoveRequest struct {
	Paths   []string
	OnEvent func(Event)
}

// RemoveResult counts the files that left the index.
type RemoveResult struct {
	Removed int `json:"removed"`
	// Cached counts those that left a CachedIndex.
	Cached int `json:"cached"`
}

// Remove takes files out of the index and of every CachedIndex, and leaves none of their words
// there, in the audit log or in corrections. Sync does not bring them back. The files themselves
// are not touched, but for the copies that Unpack put in the index's folder.
func (e *Engine) Remove(ctx context.Context, req RemoveRequest) (*RemoveResult, error) {
	if len(req.Paths) == 0 {
		return nil, invalid("name a file or folder to remove")
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (_ *RemoveResult, err error) {
		holders, result := cachedHolders(ctx, req.Paths), new(RemoveResult)
		known, err := e.index.Known(ctx, req.Paths)
		if err != nil {
			return nil, err
		}
		// A path that nothing holds stays among these, and the index then refuses them all.
		cached := slices.Concat(slices.Collect(maps.Values(holders))...)
		own := slices.DeleteFunc(slices.Clone(req.Paths), func(path string) bool { return slices.Contains(cached, path) && !slices.Contains(known, path) })
		if len(own) > 0 {
			if result.Removed, err = e.index.Remove(ctx, own, c.progress); err != nil {
				return nil, err
			}
		}
		for dir, paths := range holders {
			n, err := removeCached(ctx, dir, paths, c.progress)
			if result.Cached += n; err != nil {
				return nil, err
			}
		}
		return result, nil
	})
}

// eraseFromState is the index's OnErase.
func (e *Engine) eraseFromState(ctx context.Context, erasure *index.Erasure) error {
	folder := state.Of(e.IndexDir())
	corrections, err := folder.Erase(erasure)
	if err != nil {
		return fmt.Errorf("erasing from the logs in %s: %w; once that is mended, `gloss sync` finishes it", folder, err)
	}
	if c, ok := ctx.Value(callKey{}).(*call); ok && corrections > 0 {
		c.emit(Event{Notice: fmt.Sprintf("corrections about what has left the index were erased with it (%d)", corrections)})
	}
	return nil
}
