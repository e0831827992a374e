package hub

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
)

const (
	maxPages     = 100
	maxPageBytes = 32 << 20
)

var nextLink = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

type treeEntry struct {
	Type, Path, OID string
	Size            int64
	LFS             struct{ OID string }
}

// List returns the files of repo at a branch, tag or commit. Their names are
// safe to join to a folder.
func (c *Client) List(ctx context.Context, repo, revision string) ([]File, error) {
	page := c.endpoint.JoinPath("api/models", repo, "tree", url.PathEscape(revision))
	page.RawQuery = "recursive=true"
	var files []File
	for range maxPages {
		var entries []treeEntry
		var link string
		err := c.retry(ctx, func() (bool, error) {
			return false, c.get(ctx, page, 0, func(reply *http.Response, body io.Reader) error {
				link = reply.Header.Get("Link")
				if err := json.NewDecoder(io.LimitReader(body, maxPageBytes)).Decode(&entries); err != nil {
					return fmt.Errorf("%s is not a list of files: %w", page.Redacted(), err)
				}
				return nil
			})
		})
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if e.Type == "file" && filepath.IsLocal(e.Path) {
				files = append(files, File{Name: e.Path, Size: e.Size, SHA256: e.LFS.OID, GitID: e.OID})
			}
		}
		match := nextLink.FindStringSubmatch(link)
		if match == nil {
			return files, nil
		}
		next, err := url.Parse(match[1])
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", repo, err)
		}
		// Only the cursor is taken: a mirror may pass on links to the hub behind it.
		page.RawQuery = next.RawQuery
	}
	return nil, fmt.Errorf("%s has more than %d pages of files; download the model yourself and name its path", repo, maxPages)
}
