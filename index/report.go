package index

import "github.com/gloss/gloss/index/internal/store"

// The stages of a writer's work.
const (
	StageWaiting   = "waiting"   // for another writer to finish
	StageReading   = "reading"   // Done and Total count files
	StageIndexing  = "indexing"  // words; Done and Total count passages
	StageEmbedding = "embedding" // Done and Total count vectors
	StageLinking   = "linking"   // the graph of a large index
	StageChecking  = "checking"  // Done and Total count files
	StagePacking   = "packing"   // Done and Total count bytes
	StageUnpacking = "unpacking" // so do these
	StageRewriting = "rewriting" // the parts of the index that held what was removed
)

// Progress says what a writer is doing.
type Progress struct {
	Stage       string
	Done, Total int
	Path        string // the file being read
	Part, Parts int    // of that file, such as pages, if it is long work
}

// An AddReport says what one Add or Sync did.
type AddReport struct {
	// Each file that was met counts under one of these. Nothing of an Unread one was read.
	Added, Updated, Moved, Unchanged, Unread int

	Removed  int // files
	Restored int // files that Remove had taken out
	Passages int // written
	Embedded int // vectors made
	Skipped  []Skip
	// MaybeRemoved lists the new files, if one that Remove had taken out has gone from its place
	// and was not found elsewhere: it may be among them, edited and renamed.
	MaybeRemoved []string
	// NeedsMultilingual is set if much of the new text is in a language that the index's embedder cannot read.
	NeedsMultilingual bool
}

// A Skip is a file, or a part of one, that was not read.
type Skip struct {
	Path string
	Problem
}

// count adds a file to an outcome, unless it is unread.
func (r *AddReport) count(f store.File, outcome *int) {
	if f.Skipped() {
		outcome = &r.Unread
	}
	*outcome++
	r.note(f.Path, f.Problems)
}

func (r *AddReport) note(path string, problems []Problem) {
	for _, p := range problems {
		r.Skipped = append(r.Skipped, Skip{path, p})
	}
}
