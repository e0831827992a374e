package index

import (
	"context"
	"maps"
	"slices"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/store"
)

// A Problem is the cause and the remedy for something that was not read.
type Problem = content.Problem

// lostText is the Problem of a file whose stored text Repair had to drop.
var lostText = Problem{Reason: content.Damaged, Cause: "its text in the index was damaged", Remedy: "make the file available and run `gloss sync`"}

// The states of a file. Each has just one.
const (
	StateRead    = "read"
	StateOCR     = "ocr" // all of it was read, some by OCR
	StatePartial = "partial"
	StateSkipped = "skipped"
)

// A Status says what became of everything that was added.
type Status struct {
	Roots        []RootStatus
	Files        []FileStatus
	Multilingual bool // whether the vectors are the multilingual embedder's
	// Unfinished is set if words that have left the index are still to be erased.
	Unfinished bool
}

// A RootStatus is a file or folder that was added.
type RootStatus = store.Root

// A FileStatus says what became of one file, or of a folder that could not be listed.
type FileStatus struct {
	Path, State         string
	Documents, OCRPages int
	Problems            []Problem
}

// Status returns the files, read or not, that may hold documents in the view, by path.
// It returns ErrEmpty if nothing has been added.
func (v *View) Status(ctx context.Context) (*Status, error) {
	db, err := v.x.database()
	if err != nil {
		return nil, err
	}
	s := new(Status)
	return s, db.Read(ctx, func(tx *store.Tx) error {
		files, added, err := v.scope.files(tx)
		if err == nil && len(added) == 0 && !tx.ScrubDue {
			return ErrEmpty
		}
		owners, limit := pathSet{}, setOf(v.scope.Within)
		for _, f := range files {
			if v.scope.mayPass(f, added) {
				s.Files, owners[f.Root] = append(s.Files, FileStatus{f.Path, stateOf(f), f.Documents, f.OCRPages, f.Problems}), true
			}
		}
		for _, path := range slices.Sorted(maps.Keys(added)) {
			if (owners[path] || v.scope.whole()) && (len(limit) == 0 || limit.holds(path)) {
				s.Roots = append(s.Roots, added[path])
			}
		}
		s.Multilingual, s.Unfinished = v.x.multilingual(tx), tx.ScrubDue
		return err
	})
}

func stateOf(f store.File) string {
	switch {
	case f.Skipped():
		return StateSkipped
	case len(f.Problems) > 0:
		return StatePartial
	case f.OCRPages > 0:
		return StateOCR
	}
	return StateRead
}

// Multilingual reports whether the index's vectors are the multilingual embedder's.
func (x *Index) Multilingual(ctx context.Context) (is bool) {
	if db, err := x.database(); err == nil {
		db.Read(ctx, func(tx *store.Tx) error {
			is = x.multilingual(tx)
			return nil
		})
	}
	return is
}

func (x *Index) multilingual(tx *store.Tx) bool {
	return x.embedderOf(tx.Embedder) != nil && x.opts.Embedder.Fingerprint() != tx.Embedder
}
