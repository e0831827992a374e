package server

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"

	"github.com/gloss/gloss/engine"
)

const (
	usualPage   = 1000
	largestPage = 10_000
)

var statusParameters = map[string]string{
	"limit": "The most files and roots to list: 1,000 by default, and up to 10,000.",
	"after": "The last page's next.",
}

type statusResult struct {
	// Its totals are of all pages.
	*engine.Status
	// Next is present if there is another page: send it as the parameter after.
	Next string `json:"next,omitempty"`
}

// status lists files and roots by path, a page at a time.
func (c *call) status() (*statusResult, error) {
	query := c.r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(usualPage)))
	if err != nil || limit < 1 || limit > largestPage {
		return nil, refuse(http.StatusBadRequest, "limit must be a number from 1 to %d", largestPage)
	}
	after, err := decodePage(query.Get("after"))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "after must be the last page's next")
	} else if err := c.queue(listing); err != nil {
		return nil, err
	}
	status, err := c.engine.Status(c.ctx, engine.StatusRequest{Scope: c.scope(scope{})})
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range status.Files {
		paths = append(paths, f.Path)
	}
	for _, r := range status.Roots {
		paths = append(paths, r.Path)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(paths, func(path string) bool { return path <= after }))))
	result, last := &statusResult{Status: status}, ""
	if len(paths) > limit {
		last = paths[limit-1]
		result.Next = encodePage([]byte(last))
	}
	outside := func(path string) bool { return path <= after || last != "" && path > last }
	// Copies, so that the whole list is freed while a slow client reads.
	status.Files = append([]engine.FileStatus{}, slices.DeleteFunc(status.Files, func(f engine.FileStatus) bool { return outside(f.Path) })...)
	status.Roots = append([]engine.Root{}, slices.DeleteFunc(status.Roots, func(r engine.Root) bool { return outside(r.Path) })...)
	return result, nil
}

// A path may be any bytes, which JSON would not carry.
var encodePage = base64.RawURLEncoding.EncodeToString

func decodePage(next string) (string, error) {
	path, err := base64.RawURLEncoding.DecodeString(next)
	return string(path), err
}
