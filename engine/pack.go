package engine

import (
	"context"
	"os"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/models"
)

// PackRequest names the file to write.
type PackRequest struct {
	Path string
	// Models adds the Engine's models, which are fetched if need be. Those for other languages
	// than English are among them if the index is multilingual, or Multilingual is set.
	Models, Multilingual bool
	// Either of these encrypts the pack, in age's format. Each recipient is a text with age's
	// public keys, one on a line.
	Passphrase string
	Recipients []string
	OnEvent    func(Event)
}

// PackResult says what a pack holds.
type PackResult struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
	// Files counts those of documents.
	Files  int      `json:"files"`
	Models []string `json:"models"`
	// Encrypted is set by Pack.
	Encrypted bool `json:"encrypted,omitempty"`
}

// Pack writes one file that holds the index and the files that it has text of, with checksums
// and relative paths. A file that has changed since it was indexed is an error.
func (e *Engine) Pack(ctx context.Context, req PackRequest) (*PackResult, error) {
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (_ *PackResult, err error) {
		if status, err := statusOf(ctx, e.view(Scope{})); err != nil {
			return nil, err
		} else if req.Multilingual = req.Multilingual || status.Multilingual; status.empty {
			return nil, index.ErrEmpty
		}
		result := &PackResult{Path: req.Path, Models: []string{}, Encrypted: req.Passphrase != "" || len(req.Recipients) > 0}
		packing := index.PackRequest{Path: req.Path, Passphrase: req.Passphrase, Recipients: req.Recipients, OnProgress: c.progress}
		if req.Models {
			packing.Models = func() ([]string, error) { return c.set.Folders(ctx, req.Multilingual) }
			for _, need := range c.set.Needs(req.Multilingual) {
				result.Models = append(result.Models, need.Spec)
			}
		}
		if result.Files, err = e.index.Pack(ctx, packing); err != nil {
			return nil, err
		}
		written, err := os.Stat(req.Path)
		if err == nil {
			result.Bytes = written.Size()
		}
		return result, err
	})
}

// ErrNeedsPassphrase is returned by Unpack for a pack that has a passphrase, when none was given.
var ErrNeedsPassphrase = index.ErrNeedsPassphrase

// UnpackRequest names a file that Pack wrote.
type UnpackRequest struct {
	Path string
	// An encrypted pack needs one of these. Each identity is the text of a file of age's secret keys.
	Passphrase string
	Identities []string
	OnEvent    func(Event)
}

// Unpack verifies a pack, and then puts its index and documents in place of the Engine's index
// in one step. Its models join the store. A failure or a kill leaves the old index or the new.
func (e *Engine) Unpack(ctx context.Context, req UnpackRequest) (*PackResult, error) {
	file, err := os.Open(req.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*PackResult, error) {
		result := &PackResult{Path: req.Path, Bytes: info.Size(), Models: []string{}}
		var arrival *models.Arrival
		err := e.index.Unpack(ctx, index.UnpackRequest{
			Pack: file, Size: info.Size(), Passphrase: req.Passphrase, Identities: req.Identities, OnProgress: c.progress,
			Models: func() (_ string, err error) {
				if arrival == nil {
					if arrival, err = c.set.Arrive(ctx); err != nil {
						return "", err
					}
				}
				return arrival.Dir, nil
			},
			Verified: func() (err error) {
				if arrival != nil {
					result.Models, err = arrival.Take()
				}
				return err
			},
		})
		if arrival != nil {
			arrival.Close()
		}
		if err != nil {
			return nil, err
		}
		status, err := statusOf(ctx, e.view(Scope{}))
		if err == nil {
			result.Files = status.Totals.Files - status.Totals.Skipped
		}
		return result, err
	})
}
