package server

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/gloss/gloss/engine"
)

// library is what the index's writer last reported, or nil if it is at rest.
type library struct{ atomic.Pointer[engine.Event] }

// Syncing and Synced tell the server of a watcher's work.
func (s *Server) Syncing(e engine.Event) {
	if e.Notice != "" {
		s.Log.Print(e.Notice)
	} else {
		s.library.Store(&e)
	}
}

func (s *Server) Synced(r *engine.AddResult, err error) {
	if s.written(); err != nil {
		s.Log.Print("syncing: ", err)
	} else if r.Embedded > 0 {
		s.worked()
	}
}

// written follows each change to the index.
func (s *Server) written() {
	s.library.Store(nil)
	generation, _ := s.engine.Generation(s.life)
	s.answers.dropOutdated(generation)
}

type progressResult struct {
	// Event is absent when nothing is being written.
	Event *engine.Event `json:"event,omitempty"`
	// Generation changes whenever the index does.
	Generation int64 `json:"generation"`
}

func (c *call) progress() (progressResult, error) {
	generation, err := c.engine.Generation(c.ctx)
	return progressResult{c.library.Load(), generation}, err
}

// write changes the index in the call's turn. The work outlives a client that goes away.
func write[R any](c *call, paths []string, change func(onEvent func(engine.Event)) (*R, error)) (*R, error) {
	if c.asked(paths...); len(paths) == 0 {
		c.asked("(all)")
	}
	if err := atMost(maxFilters, len(paths), "paths"); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if !c.caller.Reaches(path) {
			return nil, refuse(http.StatusForbidden, "%q is outside this token's folders", path)
		}
	}
	if err := c.queue(writing); err != nil {
		return nil, err
	}
	defer c.written()
	return change(func(e engine.Event) {
		if c.event(e); e.Notice == "" {
			c.library.Store(&e)
		}
	})
}

type addRequest struct {
	// Paths are absolute, or start with ~/.
	Paths        []string `json:"paths" jsonschema:"required"`
	Exclude      []string `json:"exclude"`
	Tags         []string `json:"tags"`
	Encoding     string   `json:"encoding"`
	OCRLang      string   `json:"ocr_lang"`
	Multilingual bool     `json:"multilingual"`
	Reembed      bool     `json:"reembed"`
}

type addResult struct {
	*engine.AddResult
	Notices []string `json:"notices,omitempty"`
}

func fromHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

func (c *call) add(in addRequest) (addResult, error) {
	if len(in.Paths) == 0 {
		return addResult{}, refuse(http.StatusBadRequest, "name a file or folder to add")
	}
	for i, path := range in.Paths {
		if in.Paths[i] = fromHome(path); !filepath.IsAbs(in.Paths[i]) {
			return addResult{}, refuse(http.StatusBadRequest, "%q is not a full path: start it with / or ~/", path)
		} else if _, err := os.Stat(in.Paths[i]); err != nil {
			return addResult{}, refuse(http.StatusBadRequest, "%q cannot be added: %v", path, errors.Unwrap(err))
		}
	}
	result, err := write(c, in.Paths, func(onEvent func(engine.Event)) (*engine.AddResult, error) {
		return c.engine.Add(c.life, engine.AddRequest{
			Paths: in.Paths, Exclude: in.Exclude, Tags: in.Tags, Encoding: in.Encoding, OCRLang: in.OCRLang,
			Multilingual: in.Multilingual, Reembed: in.Reembed, OnEvent: onEvent,
		})
	})
	return addResult{result, c.notices}, err
}

type pathsRequest struct {
	Paths []string `json:"paths"`
}

func (c *call) sync(in pathsRequest) (_ addResult, err error) {
	if c.caller.Limited() {
		if in.Paths, err = c.ownRoots(in.Paths); err != nil {
			return addResult{}, err
		}
	}
	result, err := write(c, in.Paths, func(onEvent func(engine.Event)) (*engine.AddResult, error) {
		return c.engine.Sync(c.life, engine.SyncRequest{Paths: in.Paths, OnEvent: onEvent})
	})
	return addResult{result, c.notices}, err
}

// ownRoots returns what a limited caller may sync of some paths. A sync covers all of what was
// added together, and names its files.
func (c *call) ownRoots(paths []string) (roots []string, _ error) {
	status, err := c.engine.Status(c.ctx, engine.StatusRequest{Scope: c.scope(scope{In: paths})})
	if err != nil {
		return nil, err
	}
	for _, root := range status.Roots {
		roots = append(roots, root.Path)
	}
	if len(roots) == 0 {
		return nil, refuse(http.StatusForbidden, "this token's folders were added as part of a larger one, which only the owner can sync")
	}
	return roots, nil
}

func (c *call) remove(in pathsRequest) (*engine.RemoveResult, error) {
	return write(c, in.Paths, func(onEvent func(engine.Event)) (*engine.RemoveResult, error) {
		result, err := c.engine.Remove(c.life, engine.RemoveRequest{Paths: in.Paths, OnEvent: onEvent})
		if err == nil { // a file's name is words too
			c.entry.Asked, c.entry.Erased = nil, true
		}
		return result, err
	})
}

type checkRequest struct {
	Repair bool `json:"repair"`
}

func (c *call) check(in checkRequest) (*engine.CheckResult, error) {
	return write(c, nil, func(onEvent func(engine.Event)) (*engine.CheckResult, error) {
		return c.engine.Check(c.life, engine.CheckRequest{Repair: in.Repair, OnEvent: onEvent})
	})
}

type foldersRequest struct {
	Prefix string `json:"prefix"`
}

type foldersResult struct {
	Folders []string `json:"folders"`
}

// folders stands in for a file dialog, which would not tell a page the path.
func (c *call) folders(in foldersRequest) (foldersResult, error) {
	const most = 50
	dir, start := filepath.Split(in.Prefix)
	entries, _ := os.ReadDir(fromHome(dir))
	found := []string{}
	for _, e := range entries {
		if e.IsDir() && len(found) < most && e.Name()[0] != '.' && strings.HasPrefix(strings.ToLower(e.Name()), strings.ToLower(start)) {
			found = append(found, dir+e.Name()+"/")
		}
	}
	return foldersResult{found}, nil
}
