package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// mtimeStep is the coarsest step of a file system's clock. A file this fresh
// could change again without a new mtime, so its mtime is not recorded.
const mtimeStep = 2 * time.Second

// readFile brings one file up to date. A file that cannot be opened keeps what
// was indexed; one whose new content cannot be read loses it, as it is stale.
func (w *writer) readFile(ctx context.Context, root string, e walk.Entry) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if e.Err != nil {
		w.unreadable(e.Path, e.Err)
		return nil
	}
	if !e.Info.Mode().IsRegular() {
		w.skip(e.Path, SkipUnsupported, "it is a pipe, socket or device; save its content to a file and add that")
		return nil
	}
	old := w.files[e.Path]
	format, problem := extract.For(e.Path, e.Info.Size())
	if problem != nil {
		w.problems(e.Path, *problem)
		return w.remove(ctx, old)
	}

	f := old
	f.Root, f.Path, f.Size, f.Mtime = root, e.Path, e.Info.Size(), e.Info.ModTime().UnixNano()
	encoding := cmp.Or(old.Encoding, w.req.Encoding)
	if root == e.Path {
		encoding = cmp.Or(w.req.Encoding, old.Encoding)
	}
	current := old.Extractor == extract.Version && (old.Encoding == "" || old.Encoding == encoding)
	if current && f.Size == old.Size && f.Mtime == old.Mtime && old.Mtime != 0 {
		w.unchanged(old)
		return nil
	}
	if time.Since(e.Info.ModTime()).Abs() < mtimeStep {
		f.Mtime = 0
	}
	data, err := os.ReadFile(e.Path)
	if err != nil {
		w.unreadable(e.Path, err)
		return nil
	}
	f.Hash = fmt.Sprintf("%x", sha256.Sum256(data))
	if current && f.Hash == old.Hash {
		w.unchanged(f)
		w.files[f.Path] = f
		return w.writeFailed(f.Path, w.db.Write(ctx, func(tx *store.Tx) error { return tx.PutFile(&f) }))
	}

	result, err := format.Read(ctx, extract.Source{Path: e.Path, Data: data, Encoding: encoding})
	if err != nil {
		return err
	}
	w.problems(e.Path, result.Problems...)
	if len(result.Documents) == 0 && len(result.Problems) > 0 {
		return w.remove(ctx, old)
	}
	f.Extractor, f.Encoding, f.Problems = extract.Version, result.Encoding, result.Problems
	if err := w.put(ctx, f, result.Documents); err != nil {
		return err
	}
	if old.ID == 0 {
		w.report.Added++
	} else {
		w.report.Updated++
	}
	return w.syncKeywordsIfDue(ctx)
}

func (w *writer) unchanged(f store.File) {
	w.report.Unchanged++
	w.problems(f.Path, f.Problems...)
}

func (w *writer) problems(path string, problems ...extract.Problem) {
	for _, p := range problems {
		w.skip(path, Reason(p.Reason), p.Detail)
	}
}

func (w *writer) unreadable(path string, err error) {
	w.skip(path, SkipUnreadable, fmt.Sprintf("%v; check its permissions, and where it points if it is a link, then add it again", cause(err)))
}

// writeFailed explains an error of the store while it wrote what. It passes nil through.
func (w *writer) writeFailed(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("record %s in the index %s: %w; check that the disk has room, and run `gloss add` again", what, w.dir, err)
}
