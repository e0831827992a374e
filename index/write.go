package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/store"
)

// A writer is the state of one Add, Sync, Remove or Check, which holds the index's lock.
type writer struct {
	*Index
	req     AddRequest
	paths   []string // canonical; the roots within them are read
	named   pathSet  // those that the user spelled out
	syncing bool
	db      *store.Store
	report  AddReport

	// These mirror the store.
	roots roots
	files map[string]store.File // by path

	extractor extract.Extractor
	tools     func() string
	byContent map[string]string // a path that was read, by contentKey
	copied    map[string]int    // by contentKey, the new files that the index already held
	withdrawn withdrawn

	added []string // the paths of new files

	embedder  Embedder // nil if there is none, or none yet
	undecided bool     // the text may still call for another embedder
	before    int64    // the last passage that an earlier writer wrote
	unsynced  int      // passages written since the keyword index caught up
}

type step = func(context.Context) error

func (x *Index) newWriter(req AddRequest) *writer {
	if req.OnProgress == nil {
		req.OnProgress = func(Progress) {}
	}
	return &writer{
		Index: x, req: req, named: pathSet{}, tools: sync.OnceValue(extract.Tools),
		extractor: extract.Extractor{Scratch: x.path(scratchDir)},
		files:     map[string]store.File{}, byContent: map[string]string{}, copied: map[string]int{},
	}
}

// run takes some steps under the lock, once the index is open and no erasure is left unfinished.
func (w *writer) run(ctx context.Context, create bool, steps ...step) error {
	if _, err := w.database(); err != nil && !(create && errors.Is(err, ErrEmpty)) || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	lock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	defer os.Remove(w.path(scratchDir))
	defer w.extractor.Close()
	return each(ctx, append([]step{w.sweep, w.begin, w.eraseIfDue}, steps...)...)
}

func each(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	return nil
}

func (w *writer) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(w.path(lockFile))
	held, err := false, os.MkdirAll(w.dir, 0o700)
	if err == nil {
		held, err = lock.TryLock()
	}
	if errors.Is(err, syscall.ENOSPC) {
		return nil, store.Full(w.dir)
	} else if err != nil {
		return nil, fmt.Errorf("cannot write to the index %s: %w; choose another folder with --index", w.dir, cause(err))
	}
	if !held {
		w.req.OnProgress(Progress{Stage: StageWaiting})
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	return lock, err
}

// lockIfPossible is for work that only reads, and must run on read-only storage too.
func (w *writer) lockIfPossible(ctx context.Context) (unlock func() error, _ error) {
	lock, err := w.lock(ctx)
	if err == nil {
		return lock.Close, nil
	} else if ctx.Err() != nil || w.writable() {
		return nil, err
	}
	return func() error { return nil }, nil
}

// begin opens or creates the store, and reads what the writer mirrors.
func (w *writer) begin(ctx context.Context) (err error) {
	if w.db, err = w.database(); errors.Is(err, ErrEmpty) {
		err = w.create(ctx, func(*store.Tx) error { return nil })
	}
	if err != nil {
		return err
	}
	w.db.KeepPrivate()
	if err := w.db.Migrate(ctx); err != nil {
		return w.writeFailed("anything", err)
	}
	return w.db.Read(ctx, func(tx *store.Tx) (err error) {
		if w.withdrawn.all, err = tx.Withdrawn(); err != nil {
			return err
		}
		return w.mirrorAll(tx)
	})
}

// create puts a new database in place. What was derived from an earlier one must not outlive it.
func (w *writer) create(ctx context.Context, fill func(*store.Tx) error) (err error) {
	if err := cmp.Or(os.RemoveAll(w.path(graphFile)), w.keywords.Reset(ctx), store.Create(ctx, w.path(databaseFile), fill)); err != nil {
		return w.writeFailed("anything", err)
	}
	w.db, err = w.database()
	return err
}

func (w *writer) mirrorAll(tx *store.Tx) error {
	files, err := tx.Files()
	if err != nil {
		return err
	}
	for _, f := range files {
		w.mirror(f)
	}
	if w.roots, err = loadRoots(tx); err != nil {
		return err
	}
	w.before, err = tx.LastPassage()
	return err
}

func (w *writer) mirror(f store.File) {
	if w.files[f.Path] = f; f.Documents > 0 {
		w.byContent[contentKey(f)] = f.Path
	}
}

// write commits a change to what, or explains why it could not.
func (w *writer) write(ctx context.Context, what string, change func(*store.Tx) error) error {
	return w.writeFailed(what, w.db.Write(ctx, change))
}

// writeFailed passes nil through.
func (w *writer) writeFailed(what string, err error) error {
	if err == nil || errors.Is(err, ErrDamaged) {
		return err
	} else if hindrance := store.Hindrance(w.dir); hindrance != nil {
		return fmt.Errorf("cannot record %s: %w", what, hindrance)
	} else if errors.Is(err, store.ErrStorage) {
		return fmt.Errorf("cannot record %s: %w", what, err)
	}
	return fmt.Errorf("cannot record %s in the index %s: %w; check that the disk has room, and run the command again", what, w.dir, err)
}

// cause strips the operation and path from a file system error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
