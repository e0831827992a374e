// Package content is what the readers of all formats have in common: their input,
// their output, the Builder that makes a document, and the limits.
package content

import (
	"context"
	"strings"
	"time"

	"github.com/gloss/gloss/index/internal/structure"
)

// A Reader reads one type of file. Bad input is a Problem in its Result. It runs
// in a child process, which is killed if it hangs, and restarted if it panics.
type Reader func(context.Context, Source) Result

// A Source is a file to read.
type Source struct {
	Name string // without its folder
	Data []byte
	// Encoding is for text that does not say its own and is not UTF-8.
	Encoding string
	// OCRLang is Tesseract's languages, such as "eng+chi_sim". Empty is the default.
	OCRLang string
	// Nested reads a file that was inside this one, or converted from it, as its
	// name says. It enforces MaxNesting.
	Nested func(ctx context.Context, name string, data []byte) Result
	// Check returns the reason not to unpack a file for Nested, if there is one.
	Check func(name string, size int64) *Problem
	// Step reports that done of total parts, such as pages, are read. Each call
	// starts the time limit again, so long work must call it.
	Step func(done, total int)
}

// A Result is what was read from a file, and what was not.
type Result struct {
	Documents []Document
	Problems  []Problem
	Encoding  string // the Source's, if it was needed
	OCRPages  int    // pages and pictures that were read by OCR
	Pictures  []Picture
}

// Of returns the Result of a file that is one document, and was read whole.
func Of(d Document) Result { return Result{Documents: []Document{d}} }

// A Document is a whole file, or one record of a corpus or mailbox.
type Document struct {
	ID       string // of a record; unique within its file
	Line     int    // of a record, in its file
	Title    string // if empty, the file's name is used
	Text     string // valid UTF-8; lines end in \n
	Sections []Section
	Blocks   structure.Blocks
	// Untitled is set once the file's name has been made the Title.
	Untitled bool
	// Marks tie Text to places in the file, in order. With none, its lines are the file's.
	Marks []Mark
	// Fields are what a search can filter on: front matter, mail headers, a record's fields.
	Fields map[string][]string
	// Date is when the document says that it was written. If zero, the file's time stands in.
	Date time.Time
}

// A Section is a range of body text under one path of headings. No passage crosses its ends.
type Section struct {
	Start, End int
	Headings   []string `json:",omitempty"` // outermost first, without the title
	// Table is set if the section is a table's header and a few whole rows.
	Table bool `json:",omitempty"`
}

// OneLine collapses white space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
