// Package watch keeps an index in step with the files and folders that were added to it.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/gloss/gloss/engine"
)

const (
	quiet   = 400 * time.Millisecond // after a change, before a sync
	longest = 5 * time.Second        // that further changes can put a sync off
	poll    = 2 * time.Second        // for folders that were added or plugged in
	rescan  = 5 * time.Minute        // for what sends no events, such as a network drive
)

// Watcher syncs an engine's index when its files change.
type Watcher struct {
	Engine *engine.Engine
	// OnEvent gets the progress of each sync and any notice. OnSync gets its result.
	OnEvent func(engine.Event)
	OnSync  func(*engine.AddResult, error)

	files      *fsnotify.Watcher
	roots      []string
	generation int64
	warned     bool
}

// Run syncs once, and then after every change, until ctx ends.
func (w *Watcher) Run(ctx context.Context) (err error) {
	if w.files, err = fsnotify.NewWatcher(); err != nil {
		return fmt.Errorf("files cannot be watched: %w", err)
	}
	defer w.files.Close()
	w.follow(ctx)
	due, polls := time.NewTimer(0), time.Tick(poll)
	var first time.Time // of the changes that wait
	changed := func() {
		if first.IsZero() {
			first = time.Now()
		}
		due.Reset(min(quiet, time.Until(first.Add(longest))))
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-w.files.Events:
			if event.Op != fsnotify.Chmod && w.matters(event.Name) {
				changed()
			}
		case <-w.files.Errors: // events were lost
			changed()
		case <-polls:
			if generation, _ := w.Engine.Generation(ctx); generation != w.generation && w.follow(ctx) {
				changed()
			}
		case <-due.C:
			result, err := w.Engine.Sync(ctx, engine.SyncRequest{OnEvent: w.OnEvent})
			if ctx.Err() == nil && !errors.Is(err, engine.ErrNotIndexed) {
				w.OnSync(result, err)
			}
			first = time.Time{}
			// A new folder may have changed between its reading and its watch.
			if due.Reset(rescan); w.follow(ctx) {
				changed()
			}
		}
	}
}

func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func hidden(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") && name != ".glossignore"
}

func (w *Watcher) matters(path string) bool {
	return slices.ContainsFunc(w.roots, func(root string) bool {
		own := within(path, w.Engine.IndexDir()) && !within(root, w.Engine.IndexDir())
		return path == root || within(path, root) && !hidden(path) && !own
	})
}

// follow watches every folder in which a change would matter, and reports whether any was new.
func (w *Watcher) follow(ctx context.Context) (more bool) {
	w.generation, _ = w.Engine.Generation(ctx)
	status, err := w.Engine.Status(ctx, engine.StatusRequest{})
	if err != nil {
		return false // the next sync reports it
	}
	w.roots = nil
	folders := map[string]bool{}
	for _, root := range status.Roots {
		// Editors save by renaming, and drives come and go: both show only in the parent.
		w.roots, folders[filepath.Dir(root.Path)] = append(w.roots, root.Path), true
	}
	listed, _ := w.Engine.Folders(ctx)
	for _, path := range listed {
		folders[path] = true
	}
	watched := w.files.WatchList()
	for _, path := range watched {
		if !folders[path] {
			w.files.Remove(path)
		}
		delete(folders, path)
	}
	before := len(w.files.WatchList())
	for path := range folders {
		if err := w.files.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !w.warned {
			w.warned = true
			w.OnEvent(engine.Event{Notice: fmt.Sprintf("%s cannot be watched (%v), so its changes are found within %v; on Linux, raise fs.inotify.max_user_watches", path, err, rescan)})
		}
	}
	return len(w.files.WatchList()) > before
}
