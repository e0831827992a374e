// Package keyword ranks passages by BM25 over a bleve index.
//
// bleve stores the postings. Terms are made here, because its analysers drop
// some scripts and break identifiers, and scores are computed here, because
// its "bm25" is not the textbook formula.
//
// bleve's lock excludes other processes for as long as it is open, so it is
// opened for one query or one batch at a time.
package keyword

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
	bolt "go.etcd.io/bbolt/errors"
)

// termsVersion must be raised when the terms of a text change.
const termsVersion = 1

const (
	termsField  = "terms"
	lengthField = "length"
	stateKey    = "state"
	rootFile    = "root.bolt"
)

// ErrUnusable means that the index must be Reset and filled again.
var ErrUnusable = errors.New("the keyword index is missing, damaged or from another version")

// A Passage is a text to index. IDs rise, and are never used twice.
type Passage struct {
	ID   int64
	Text string
}

// State is written in the same batch as the passages that it describes.
type State struct {
	Version  int
	Last     int64 // no passage up to this ID is still to come
	Passages int
	Terms    int // in all passages, for the average length
}

// An Index is a bleve folder. Any number of goroutines and processes may
// read it; the caller makes sure that only one writes.
type Index struct {
	dir string
	// mu lets a writer past this process's readers, whose shared file locks might never all lapse at once.
	mu sync.RWMutex
	// verified holds, by path, the fs.FileInfo of each segment when it last passed its checksum.
	verified sync.Map
}

// New returns the index in dir, without touching it.
func New(dir string) *Index { return &Index{dir: dir} }

// State returns what the index holds.
func (x *Index) State(ctx context.Context) (state State, err error) {
	err = x.read(ctx, func(_ bleve.IndexReader, s State) error {
		state = s
		return nil
	})
	return state, err
}

// read calls use with a snapshot whose files are sound.
func (x *Index) read(ctx context.Context, use func(bleve.IndexReader, State) error) error {
	if root, err := os.Stat(filepath.Join(x.dir, rootFile)); errors.Is(err, fs.ErrNotExist) || err == nil && root.Size() == 0 {
		return fmt.Errorf("%w: %s is missing or empty", ErrUnusable, rootFile)
	}
	return x.open(ctx, true, func(s *scorch.Scorch) error {
		return snapshot(s, func(r bleve.IndexReader, state State) error {
			for _, segment := range segments(r) {
				if err := x.verify(pathOf(segment)); err != nil {
					return err
				}
			}
			return use(r, state)
		})
	})
}

func snapshot(s *scorch.Scorch, use func(bleve.IndexReader, State) error) error {
	r, err := s.Reader()
	if err != nil {
		return err
	}
	defer r.Close()
	data, err := r.GetInternal([]byte(stateKey))
	var state State
	if err != nil || json.Unmarshal(data, &state) != nil || state.Version != termsVersion {
		return ErrUnusable
	}
	return use(r, state)
}

// open waits for bleve's lock for as long as ctx allows: a time-out on it is never damage.
func (x *Index) open(ctx context.Context, readOnly bool, use func(*scorch.Scorch) error) error {
	for ctx.Err() == nil {
		if err := x.tryOpen(readOnly, use); !errors.Is(err, bolt.ErrTimeout) {
			return err
		}
	}
	return ctx.Err()
}

func (x *Index) tryOpen(readOnly bool, use func(*scorch.Scorch) error) (err error) {
	lock := sync.Locker(&x.mu)
	if readOnly {
		lock = x.mu.RLocker()
	}
	lock.Lock()
	defer lock.Unlock()

	// bleve maps its files into memory and trusts the offsets in them.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", ErrUnusable, p)
		}
	}()

	queue := bleve.NewAnalysisQueue(1)
	defer queue.Close()
	s, err := scorch.NewScorch(scorch.Name, map[string]any{"path": x.dir, "read_only": readOnly, "bolt_timeout": "200ms"}, queue)
	if err != nil {
		return err
	}
	if err := s.Open(); errors.Is(err, bolt.ErrTimeout) || errors.As(err, new(*fs.PathError)) {
		return err
	} else if err != nil {
		return fmt.Errorf("%w: %v", ErrUnusable, err)
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	return use(s.(*scorch.Scorch))
}
