package index

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/gloss/gloss/index/internal/store"
)

// A View reads the part of an index that is in a Scope. It is safe for
// concurrent use, and each call sees the index as it is then.
type View struct {
	x     *Index
	scope Scope
	only  []int64 // in order; nil is the whole scope

	mu     sync.Mutex
	latest *selection
}

// A selection is a Scope as it stands in one generation of the index.
type selection struct {
	generation int64
	docs       []int64 // in order; nil is every document
	passages   []int64 // of docs, in order
	cited      citedCache
}

// View returns a view of the index. The caller must not change s afterwards.
func (x *Index) View(s Scope) *View { return &View{x: x, scope: s} }

// Only returns the view of some of v's documents.
func (v *View) Only(numbers []int64) *View {
	return &View{x: v.x, scope: v.scope, only: slices.Compact(slices.Sorted(slices.Values(numbers)))}
}

// A reading is one call's snapshot of the store, and the scope within it.
type reading struct {
	*store.Tx
	*selection
	hasVectors bool
}

func (s *selection) hasDocument(number int64) bool {
	_, ok := slices.BinarySearch(s.docs, number)
	return ok || s.docs == nil
}

func (s *selection) hasPassage(id int64) bool {
	_, ok := slices.BinarySearch(s.passages, id)
	return ok || s.docs == nil
}

// read calls use with a reading, or returns ErrEmpty.
func (v *View) read(ctx context.Context, use func(reading) error) error {
	db, err := v.x.database()
	if err != nil {
		return err
	}
	return db.Read(ctx, func(tx *store.Tx) error {
		passages, vectors, err := tx.Holds()
		if err != nil {
			return err
		}
		if !passages {
			return ErrEmpty
		}
		s, err := v.selection(tx)
		if err != nil {
			return err
		}
		return use(reading{tx, s, vectors})
	})
}

func (v *View) selection(tx *store.Tx) (s *selection, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.latest != nil && v.latest.generation == tx.Generation {
		return v.latest, nil
	}
	s = &selection{generation: tx.Generation}
	if s.docs, err = v.scope.documents(tx); v.only != nil {
		s.docs = slices.DeleteFunc(slices.Clone(v.only), func(number int64) bool { return !s.hasDocument(number) })
	}
	if err == nil && s.docs != nil {
		s.passages, err = tx.PassagesOf(s.docs)
	}
	if err == nil {
		v.latest = s
	}
	return s, err
}

// Counts are the sizes of a view.
type Counts struct {
	Files, Documents, Passages int
	Vectors                    int // passages that have a vector
}

// Count returns the sizes of the view, which are zero if there are no passages at all.
func (v *View) Count(ctx context.Context) (Counts, error) {
	var c store.Counts
	err := v.read(ctx, func(r reading) (err error) {
		c, err = r.Count(r.docs)
		return err
	})
	if errors.Is(err, ErrEmpty) {
		err = nil
	}
	return Counts(c), err
}
