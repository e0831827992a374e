// Package extract turns the bytes of a file into documents: text, with the
// sections that passages must not cross.
//
// A format is an entry in the table of formats. It gets bytes and returns plain
// data, and never touches the file system or the index.
package extract

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Version is the extractor's fingerprint. Raise it when any format's output
// changes: files are then read again when they are next added.
const Version = 1

// A Source is a file to extract.
type Source struct {
	Path     string
	Data     []byte
	Encoding string // for text that has no byte order mark and is not UTF-8
}

// A Result is what was read from a file, and what was not.
type Result struct {
	Documents []Document
	Problems  []Problem
	Encoding  string // the Source's, if it was needed
}

// A Document is a whole file, or one record of a file that holds many.
type Document struct {
	ID       string // of a record; unique within its file
	Line     int    // of a record, in its file
	Title    string
	Text     string // valid UTF-8; lines end in \n
	Sections []Section
}

// A Section is a range of body text under one path of headings.
type Section struct {
	Start, End int
	Headings   []string `json:",omitempty"` // outermost first, without the title
}

// A Format reads one type of file.
type Format struct {
	maxBytes int64
	read     func(context.Context, Source) Result
}

var (
	plainText = Format{64 << 20, decoded(readPlain)}
	markdown  = Format{64 << 20, decoded(readMarkdown)}
	corpus    = Format{512 << 20, decoded(readCorpus)}

	formats = map[string]Format{
		"": plainText, ".txt": plainText, ".text": plainText, ".log": plainText,
		".rst": plainText, ".adoc": plainText, ".org": plainText,
		".md": markdown, ".markdown": markdown, ".mdown": markdown, ".mdx": markdown,
		".jsonl": corpus, ".ndjson": corpus,
	}
)

// For returns the format of a file, or the reason not to open it.
func For(path string, size int64) (Format, *Problem) {
	ext := strings.ToLower(filepath.Ext(path))
	f, ok := formats[ext]
	if !ok {
		return f, &Problem{Unsupported, fmt.Sprintf("%s files are not read yet; save it as text (.txt), Markdown (.md) or JSONL (.jsonl) and add that", ext)}
	}
	if size > f.maxBytes {
		return f, &Problem{TooLarge, fmt.Sprintf("it is over the limit of %d MiB for its type; split it into smaller files", f.maxBytes>>20)}
	}
	return f, nil
}

// Read extracts src. It fails only when ctx is done: bad input is a Problem.
func (f Format) Read(ctx context.Context, src Source) (Result, error) {
	r := f.read(ctx, src)
	name := strings.ToValidUTF8(filepath.Base(src.Path), "\uFFFD")
	for i := range r.Documents {
		if d := &r.Documents[i]; d.Title == "" {
			d.Title = strings.TrimSuffix(name, filepath.Ext(name))
		}
	}
	return r, ctx.Err()
}

func readPlain(_ context.Context, text string) Result {
	return Result{Documents: []Document{{Text: text, Sections: []Section{{End: len(text)}}}}}
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
