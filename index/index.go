// Package index takes files in and gives ranked passages out.
//
// Only package engine is Gloss's supported Go API.
//
// An index is one folder. SQLite holds the truth, and each file enters it in
// one transaction; the keyword index and the vector graph are derived, and the
// next Add mends them. So an Add may be cancelled or killed at any point. The
// files that are added are only ever read.
//
// One writer runs at a time, across processes. Any number of readers run beside
// it, each through a View, and see every file whole or not at all.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gloss/gloss/index/internal/keyword"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/walk"
)

// The files of an index.
const (
	databaseFile = "index.sqlite"
	keywordDir   = "keyword.bleve"
	graphFile    = "vectors.hnsw"
	lockFile     = "writer.lock"
	scratchDir   = "writer.scratch"        // what a writer needs only while it runs
	packingFile  = scratchDir + "/packing" // the path of the pack that is being written
)

const defaultGraphThreshold = 100_000

var (
	// ErrEmpty is returned by reads of an index that holds nothing.
	ErrEmpty = notIndexed("nothing is indexed yet; run `gloss add PATH` first")
	// ErrNotIndexed is wrapped when a request names what the index, or its scope, lacks.
	ErrNotIndexed = errors.New("not indexed")
	// ErrEmbedderChanged is wrapped when the stored vectors are another embedder's.
	ErrEmbedderChanged = errors.New("the index was made with another embedder")
	// ErrDamaged is wrapped when the index's files are not as they were written.
	ErrDamaged = store.ErrDamaged
	// ErrInvalid is wrapped by errors in a request's options.
	ErrInvalid = errors.New("invalid request")
)

type invalidError struct{ error }

func (invalidError) Is(target error) bool { return target == ErrInvalid }

type notIndexedError struct{ error }

func (notIndexedError) Is(target error) bool { return target == ErrNotIndexed }

func notIndexed(format string, args ...any) error {
	return notIndexedError{fmt.Errorf(format, args...)}
}

// An Embedder turns text into vectors. It may load its model lazily: Count and
// Embed are called only when there is work for them.
type Embedder interface {
	// Fingerprint is cheap, not empty, and changes whenever the vectors would.
	Fingerprint() string
	// Count returns the embedder's own tokens in text, and the most that it reads.
	Count(ctx context.Context, text string) (tokens, limit int, err error)
	// Embed returns a unit vector for each text.
	Embed(ctx context.Context, texts []string, query bool) ([][]float32, error)
}

// Options configure an Index.
type Options struct {
	// Embedder may be nil, for an index that is searched by keyword only.
	Embedder Embedder
	// Multilingual, if set, takes Embedder's place in an index whose text is not English.
	Multilingual Embedder
	// GraphThreshold is the number of vectors from which unscoped searches go
	// through an HNSW graph instead of the exact scan. Zero means 100,000.
	GraphThreshold int
	// OnErase, if set, erases elsewhere what is leaving the index. If it fails or the process
	// is killed, the next writer calls it again.
	OnErase func(context.Context, *Erasure) error
}

// An Index is safe for concurrent use.
type Index struct {
	dir      string
	opts     Options
	keywords *keyword.Index
	vectors  vectorCache

	mu     sync.Mutex   // guards the fields below
	store  *store.Store // nil until the database exists
	closed bool
}

// Open returns the index in dir. It creates nothing: the first Add does. Damage is
// reported by the calls that meet it.
func Open(dir string, o Options) (*Index, error) {
	if info, err := os.Stat(dir); dir == "" || err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the index %q is not a folder; name a folder with --index", dir)
	}
	dir, err := walk.Canonical(dir)
	if err != nil {
		return nil, err
	}
	o.GraphThreshold = cmp.Or(max(o.GraphThreshold, 0), defaultGraphThreshold)
	x := &Index{dir: dir, opts: o, keywords: keyword.New(filepath.Join(dir, keywordDir))}
	if _, err := x.database(); err != nil && !errors.Is(err, ErrEmpty) && !errors.Is(err, ErrDamaged) {
		return nil, err
	}
	return x, nil
}

// Close releases the index. Later calls to it fail.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.closed = true
	if x.store == nil {
		return nil
	}
	return x.store.Close()
}

// Dir is the index's folder, as an absolute path.
func (x *Index) Dir() string { return x.dir }

// Generation changes whenever the index does. It is 0 if there is none yet.
func (x *Index) Generation(ctx context.Context) (generation int64, err error) {
	db, err := x.database()
	if errors.Is(err, ErrEmpty) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	err = db.Read(ctx, func(tx *store.Tx) error {
		generation = tx.Generation
		return nil
	})
	return generation, err
}

func (x *Index) writable() bool { return store.Hindrance(x.dir) == nil }

func (x *Index) path(name string) string { return filepath.Join(x.dir, name) }

// database returns the store, which another process may have created since the last call, or ErrEmpty.
func (x *Index) database() (*store.Store, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.closed {
		return nil, errors.New("the index is closed")
	}
	if x.store != nil && x.store.Outdated() {
		x.store.Close()
		x.store = nil
	}
	var err error
	if x.store == nil {
		x.store, err = store.Open(x.path(databaseFile))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrEmpty
	}
	return x.store, err
}
