package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/names"
	"github.com/gloss/gloss/index/internal/structure"
	"github.com/gloss/gloss/internal/text"
)

// A Document is an extracted document as it is stored.
type Document struct {
	content.Document
	Number, File int64
	Rev          string // a hash of Text
	found        bool   // its Blocks were not stored, but found in its Text
}

// A Summary tells whether a stored document is the same as one just extracted.
type Summary struct {
	ID     int64
	Line   int
	Digest string
}

// Digest is a hash of all of a document but its Line.
func Digest(d content.Document) string {
	h := sha256.New()
	date, _ := asSeconds{&d.Date}.Value()
	fmt.Fprintf(h, "%q %q %v %v %v %q %v %s", d.ID, d.Title, d.Untitled, d.Sections, d.Marks, d.Fields, date, d.Text)
	if len(d.Blocks) > 0 {
		json.NewEncoder(h).Encode(d.Blocks)
	}
	return fmt.Sprintf("%.16x", h.Sum(nil))
}

// Summaries returns a Summary for each document of a file.
func (t *Tx) Summaries(file int64) ([]Summary, error) {
	return all(t, func(s *Summary) []any { return []any{&s.ID, &s.Line, &s.Digest} },
		"SELECT id, line, digest FROM documents WHERE file = ?", file)
}

func (t *Tx) documents(where string, args ...any) ([]Document, error) {
	docs, err := all(t, func(d *Document) []any {
		return []any{&d.Number, &d.File, &d.ID, &d.Line, &d.Rev, &d.Title, &d.Untitled, asSeconds{&d.Date}, asJSON{&d.Fields}, asJSON{&d.Sections}, asJSON{&d.Marks}, &d.Text, asBlocks{&d.Blocks, &d.found}}
	}, "SELECT id, file, record, line, rev, title, untitled, date, fields, sections, marks, text, "+t.blocksOf("documents")+" FROM documents WHERE "+where, args...)
	for i, d := range docs {
		if d.found {
			docs[i].Blocks = structure.Find(d.Text, nil)
		}
		if revOf(d.Text) != d.Rev {
			return nil, t.Store.Damage(errors.New("a document's text does not match its hash"))
		}
	}
	return docs, err
}

func (t *Tx) document(where string, args ...any) (*Document, error) {
	docs, err := t.documents(where+" LIMIT 1", args...)
	if len(docs) == 0 {
		return nil, err
	}
	return &docs[0], err
}

// Documents returns the documents of a file, in order.
func (t *Tx) Documents(file int64) (docs []content.Document, err error) {
	stored, err := t.documents("file = ? ORDER BY line, id", file)
	for _, d := range stored {
		docs = append(docs, d.Document)
	}
	return docs, err
}

// Document returns the document with a number, or nil.
func (t *Tx) Document(number int64) (*Document, error) { return t.document("id = ?", number) }

// Record returns the document of a file that has a record ID, or nil.
func (t *Tx) Record(file int64, id string) (*Document, error) {
	return t.document("file = ? AND record = ?", file, id)
}

// AnyDocument returns some document of a file, or nil.
func (t *Tx) AnyDocument(file int64) (*Document, error) { return t.document("file = ?", file) }

// Numbers returns the numbers of the documents of some files, in order.
func (t *Tx) Numbers(files []int64) ([]int64, error) {
	return all(t, column[int64], "SELECT id FROM documents WHERE file IN (SELECT value FROM json_each(?)) ORDER BY id", asJSON{files})
}

// Descriptions returns the documents of some files, in order, with only their Number, File, Date and Fields.
func (t *Tx) Descriptions(files []int64) ([]Document, error) {
	return all(t, func(d *Document) []any {
		return []any{&d.Number, &d.File, &d.ID, asSeconds{&d.Date}, asJSON{&d.Fields}}
	},
		"SELECT id, file, record, date, fields FROM documents WHERE file IN (SELECT value FROM json_each(?)) ORDER BY id", asJSON{files})
}

// An Entry names a document.
type Entry struct {
	Number               int64
	Path, ID, Rev, Title string
}

// Entries returns all documents, by path and then as they stand in their file.
func (t *Tx) Entries() ([]Entry, error) {
	return all(t, func(e *Entry) []any { return []any{&e.Number, t.place(&e.Path), &e.ID, &e.Rev, &e.Title} },
		"SELECT d.id, path, record, rev, title FROM documents d JOIN files f ON f.id = d.file ORDER BY path, line, d.id")
}

// Holding returns the numbers of the documents that have a line that ends so, in order. It reads them all.
func (t *Tx) Holding(line string) ([]int64, error) {
	return all(t, column[int64], "SELECT id FROM documents WHERE instr(text, ?) ORDER BY id", line+"\n")
}

// Excerpt returns a range of bytes of a document's text, or "" if it is gone.
func (t *Tx) Excerpt(number int64, start, end int) (s string, err error) {
	err = t.one("SELECT coalesce((SELECT substr(CAST(text AS BLOB), ?, ?) FROM documents WHERE id = ?), '')", []any{start + 1, end - start, number}, &s)
	return s, err
}

// MoveDocument records that a record is now on another line.
func (t *Tx) MoveDocument(id int64, line int) error {
	return t.exec("UPDATE documents SET line = ? WHERE id = ?", line, id)
}

// RemoveDocument removes a document with its passages and names. Their vectors stay until PruneVectors.
func (t *Tx) RemoveDocument(id int64) error {
	return errors.Join(t.noteErased("id = ?", id), t.exec("DELETE FROM documents WHERE id = ?", id))
}

// AddDocument stores a document of f with its passages, which get consecutive IDs, and its names.
func (t *Tx) AddDocument(f File, d content.Document, passages []chunk.Passage) error {
	doc, err := t.insert("INSERT INTO documents (file, record, line, digest, rev, title, untitled, date, fields, sections, marks, text, blocks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		f.ID, d.ID, d.Line, Digest(d), revOf(d.Text), d.Title, d.Untitled, asSeconds{&d.Date}, asJSON{d.Fields}, asJSON{d.Sections}, asJSON{d.Marks}, d.Text, asJSON{d.Blocks})
	if err != nil {
		return err
	}
	ids, blocksIn := make([]int64, len(passages)), d.Blocks.Sweep()
	for i, p := range passages {
		body := d.Text[p.Start:p.End]
		ids[i], err = t.insert("INSERT INTO passages (doc, key, twin, section, start, headings, label, text, blocks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			doc, keyOf(p.Label, body), twinOf(p, body), p.Section, p.Start, asJSON{p.Headings}, p.Label, body, asJSON{blocksIn(p.Start, p.End)})
		if err != nil {
			return err
		}
	}
	for _, n := range names.Of(f.Path, d, passages) {
		if err := t.exec("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?, ?)", n.Key, ids[n.First], ids[n.Last], n.OneWord, doc); err != nil {
			return err
		}
	}
	return nil
}

func revOf(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func keyOf(label, body string) int64 {
	sum := sha256.Sum256([]byte(chunk.Input(label, body)))
	return int64(binary.LittleEndian.Uint64(sum[:]))
}

// twinOf makes copies of the passages that say the same under the same heading. A
// few words mean little without their title, so then that must be the same too.
func twinOf(p chunk.Passage, body string) int64 {
	const few = 5
	if len(body) < 100 && len(text.Words(body)) <= few {
		return keyOf(p.Label, body)
	}
	return keyOf(strings.Join(p.Headings[max(0, len(p.Headings)-1):], ""), body)
}
