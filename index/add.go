package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// An AddRequest says what to add.
type AddRequest struct {
	// Paths are files and folders. With none, Add only finishes what an earlier one left.
	Paths []string
	// Encoding is for files that have no byte order mark and are not UTF-8. It
	// is remembered for each, and replaced only when the file itself is in Paths.
	Encoding string
	// Reembed allows another embedder's vectors to be replaced.
	Reembed bool
	// OnProgress, if set, is called from the goroutine that called Add.
	OnProgress func(Progress)
}

// A writer is the state of one Add, which holds the index's lock.
type writer struct {
	*Index
	req    AddRequest
	db     *store.Store
	report AddReport

	cut      store.Cut
	count    chunk.Counter
	files    map[string]store.File // by path; mirrors the store
	unsynced int                   // passages written since the keyword index caught up
}

// Add brings the index up to date with some files and folders, at the cost of
// what changed. Input that cannot be read is reported, and is no error. After
// an error the report says what was done; that is kept, and the next Add goes on.
func (x *Index) Add(ctx context.Context, req AddRequest) (*AddReport, error) {
	w := &writer{Index: x, req: req, cut: store.Cut{Chunker: chunk.Version}, count: chunk.Estimate}
	if w.req.OnProgress == nil {
		w.req.OnProgress = func(Progress) {}
	}
	if e := x.opts.Embedder; e != nil {
		w.cut.Counter, w.count = e.Fingerprint(), e.Count
	}
	return &w.report, w.run(ctx)
}

func (w *writer) run(ctx context.Context) error {
	roots, err := w.check()
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	lock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	for _, step := range []func(context.Context) error{
		w.begin,
		w.checkKeywords,
		func(ctx context.Context) error { return w.readRoots(ctx, roots) },
		w.recut,
		w.finishKeywords,
		w.embed,
		w.updateGraph,
	} {
		if err := step(ctx); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

// check refuses a bad request before anything is done, and returns its canonical paths.
func (w *writer) check() ([]string, error) {
	if err := extract.CheckEncoding(w.req.Encoding); err != nil {
		return nil, err
	}
	if w.req.Reembed && w.opts.Embedder == nil {
		return nil, errors.New("there is no embedder to make vectors with; choose one with --embedder")
	}
	if _, err := w.database(); err != nil && (len(w.req.Paths) == 0 || !errors.Is(err, ErrEmpty)) {
		return nil, err
	}
	var roots []string
	for _, path := range w.req.Paths {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("cannot add %q: %w; check the path, and that its drive is connected", path, cause(err))
		}
		root, err := walk.Canonical(path)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

func (w *writer) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(w.path(lockFile))
	held, err := false, os.MkdirAll(w.dir, 0o700)
	if err == nil {
		held, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the index %s: %w; choose another folder with --index", w.dir, cause(err))
	}
	if !held {
		w.req.OnProgress(Progress{Stage: StageWaiting})
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	return lock, err
}

// begin opens or creates the store, and settles whose vectors it holds.
func (w *writer) begin(ctx context.Context) (err error) {
	if w.db, err = w.database(); errors.Is(err, ErrEmpty) {
		// What was derived from an earlier database must not outlive it.
		if err := cmp.Or(os.RemoveAll(w.path(graphFile)), w.keywords.Reset(ctx)); err != nil {
			return err
		}
		if err := store.Create(w.path(databaseFile)); err != nil {
			return err
		}
		w.db, err = w.database()
	}
	if err != nil {
		return err
	}
	return w.db.Write(ctx, func(tx *store.Tx) error {
		files, err := tx.Files()
		if err != nil {
			return err
		}
		w.files = make(map[string]store.File, len(files))
		for _, f := range files {
			w.files[f.Path] = f
		}
		if w.opts.Embedder == nil || tx.Embedder == w.cut.Counter {
			return nil
		}
		_, vectors, err := tx.Holds()
		if err != nil {
			return err
		}
		if vectors && !w.req.Reembed {
			return w.embedderChanged(tx.Embedder)
		}
		return tx.SetEmbedder(w.cut.Counter)
	})
}

func (w *writer) skip(path string, reason Reason, detail string) {
	w.report.Skipped = append(w.report.Skipped, Skip{path, reason, detail})
}

// cause strips the operation and path from a file system error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
