package engine

import (
	"context"
	"fmt"

	"github.com/gloss/gloss/index"
)

// AddRequest names files to index. Exclude, Tags and OCRLang are remembered for
// each of its paths.
type AddRequest struct {
	// Paths are files, folders and JSONL corpora.
	Paths []string
	// Exclude holds patterns as in .gitignore. They follow those given before.
	Exclude []string
	// Tags are for Scope.Where. key=value replaces the key's earlier values, key=
	// drops them, and a bare name is one more value of the key "tag".
	Tags []string
	// Encoding is for files that do not say theirs and are not UTF-8. It is
	// remembered for each of them.
	Encoding string
	// OCRLang is Tesseract's languages, such as "eng+chi_sim".
	OCRLang string
	// Reembed replaces vectors that another embedder made.
	Reembed bool
	// Multilingual switches the index to the multilingual embedder. A new index
	// takes that one by itself if its text calls for it.
	Multilingual bool
	OnEvent      func(Event)
}

// AddResult says what Add or Sync did.
type AddResult struct {
	// Each file that was met counts under one of these. Nothing of an Unread one was read.
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Moved     int `json:"moved"`
	Unchanged int `json:"unchanged"`
	Unread    int `json:"unread"`
	// Removed counts the files that have vanished, or are now excluded.
	Removed int `json:"removed"`
	// These count the passages that were written, and that were embedded.
	Passages int    `json:"passages"`
	Embedded int    `json:"embedded"`
	Skipped  []Skip `json:"skipped"`
	// MaybeRemoved lists the new files, if one that Remove had taken out has gone from its place
	// and was not found elsewhere. It may be among them, edited and renamed.
	MaybeRemoved []string `json:"maybe_removed,omitempty"`
}

// Skip is a file, or part of one, that was not read.
type Skip struct {
	Path string `json:"path"`
	Problem
}

// Problem says why something was not read, and what to do about it.
type Problem struct {
	// Reason is the kind of cause, such as "locked" or "needs_ocr".
	Reason string `json:"reason"`
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

func problemOf(p index.Problem) Problem { return Problem{string(p.Reason), p.Cause, p.Remedy} }

// Add brings the index up to date with some paths, at the cost of what changed, and
// brings back what Remove took from them. A file that cannot be read is reported in
// the result, and is no error. If Add is stopped, what it finished is kept and the
// next Add or Sync goes on from there.
//
// Files are read in a child process, which is the program's own executable. It
// runs the init functions of some packages, and never reaches main.
func (e *Engine) Add(ctx context.Context, req AddRequest) (*AddResult, error) {
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*AddResult, error) {
		return c.addResult(e.index.Add(ctx, index.AddRequest{
			Paths: req.Paths, Excludes: req.Exclude, Tags: req.Tags, Encoding: req.Encoding, OCRLang: req.OCRLang,
			Reembed: req.Reembed, Multilingual: req.Multilingual, OnProgress: c.progress,
		}))
	})
}

// SyncRequest names what to bring up to date.
type SyncRequest struct {
	// Paths, if there are any, choose among the files and folders that were added.
	Paths   []string
	OnEvent func(Event)
}

// Sync follows edits, moves and deletions under all that was added. A folder that
// is missing, unreadable or empty is reported, and keeps what was indexed. The words
// of what was edited out or deleted are erased as by Remove, and from every CachedIndex.
func (e *Engine) Sync(ctx context.Context, req SyncRequest) (*AddResult, error) {
	return with(ctx, e, req.OnEvent, func(ctx context.Context, c *call) (*AddResult, error) {
		dropStaleCached(ctx)
		return c.addResult(e.index.Sync(ctx, req.Paths, c.progress))
	})
}

func (c *call) addResult(r *index.AddReport, err error) (*AddResult, error) {
	if err != nil {
		return nil, err
	}
	if c.sayPlain(); r.NeedsMultilingual {
		c.emit(Event{Notice: "this index's embedder reads only English, so text in other languages is found by its words alone; `gloss add --multilingual` switches it"})
	}
	if r.Restored > 0 {
		c.emit(Event{Notice: fmt.Sprintf("this brought back what `gloss remove` had taken out (files: %d); `gloss sync` would not have, and --exclude keeps a file out for good", r.Restored)})
	}
	if n := len(r.MaybeRemoved); n > 0 {
		const listed = 10
		c.emit(Event{Notice: fmt.Sprintf("a file that `gloss remove` had taken out is no longer where it was. If it was edited and renamed, it is back, among %d new: %q; remove it again",
			n, r.MaybeRemoved[:min(n, listed)])})
	}
	result := &AddResult{r.Added, r.Updated, r.Moved, r.Unchanged, r.Unread, r.Removed, r.Passages, r.Embedded, []Skip{}, r.MaybeRemoved}
	for _, s := range r.Skipped {
		result.Skipped = append(result.Skipped, Skip{s.Path, problemOf(s.Problem)})
	}
	return result, nil
}

func (c *call) progress(p index.Progress) {
	c.emit(Event{Stage: p.Stage, Subject: p.Path, Done: int64(p.Done), Total: int64(p.Total), Part: p.Part, Parts: p.Parts})
}
