package index

import "github.com/gloss/gloss/index/internal/chunk"

// A Passage is a few sentences of one section of a document.
type Passage struct {
	ID, Doc    int64    // never reused; an edit gives a document and its passages new ones
	Path       string   // absolute
	DocID      string   // within a JSONL corpus
	Rev        string   // a hash of the document's text
	Title      string   // of the document
	Headings   []string // outermost first, without the title
	Start, End int      // bytes of the document's text
	Text       string   // the document's text[Start:End]
}

// Label returns the title and headings, with which the text is indexed and embedded.
func (p Passage) Label() string { return chunk.Label(p.Title, p.Headings) }
