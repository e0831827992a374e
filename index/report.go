package index

import "github.com/gloss/gloss/index/internal/extract"

// The stages of an Add.
const (
	StageWaiting   = "waiting"   // for another writer to finish
	StageReading   = "reading"   // Done and Total count files
	StageEmbedding = "embedding" // Done and Total count vectors
	StageLinking   = "linking"   // the graph of a large index
)

// Progress says what an Add is doing.
type Progress struct {
	Stage       string
	Done, Total int
	Path        string // the file being read
}

// An AddReport says what one Add did.
type AddReport struct {
	Added, Updated, Unchanged, Removed int // files
	Passages                           int // passages written
	Embedded                           int // vectors made
	Skipped                            []Skip
}

// A Skip is a file, or a part of one, that was not read.
type Skip struct {
	Path   string
	Reason Reason
	Detail string // the cause and the remedy
}

// A Reason is a kind of Skip.
type Reason string

// The reasons. With SkipBadRecord the rest of the file is indexed.
const (
	SkipUnsupported        = Reason(extract.Unsupported)
	SkipTooLarge           = Reason(extract.TooLarge)
	SkipBinary             = Reason(extract.Binary)
	SkipEncoding           = Reason(extract.BadEncoding)
	SkipBadRecord          = Reason(extract.BadRecord)
	SkipUnreadable  Reason = "unreadable"
	SkipEmptyFolder Reason = "empty_folder"
)
