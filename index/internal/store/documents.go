package store

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/extract"
	"github.com/gloss/gloss/index/internal/names"
)

// A Document is an extracted document as it is stored.
type Document struct {
	extract.Document
	File int64
	Rev  string // a hash of Text
}

// A Summary tells whether a stored document is the same as one just extracted.
type Summary struct {
	ID     int64
	Line   int
	Digest string
}

// Digest is a hash of all that a document's passages depend on.
func Digest(d extract.Document) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %v %s", d.ID, d.Title, d.Sections, d.Text)
	return fmt.Sprintf("%.16x", h.Sum(nil))
}

// Summaries returns a Summary for each document of a file.
func (t *Tx) Summaries(file int64) ([]Summary, error) {
	return all(t, func(s *Summary) []any { return []any{&s.ID, &s.Line, &s.Digest} },
		"SELECT id, line, digest FROM documents WHERE file = ?", file)
}

func (t *Tx) documents(where string, args ...any) ([]Document, error) {
	return all(t, func(d *Document) []any {
		return []any{&d.File, &d.ID, &d.Line, &d.Rev, &d.Title, asJSON{&d.Sections}, &d.Text}
	}, "SELECT file, record, line, rev, title, sections, text FROM documents WHERE "+where, args...)
}

func (t *Tx) document(where string, args ...any) (*Document, error) {
	docs, err := t.documents(where+" LIMIT 1", args...)
	if len(docs) == 0 {
		return nil, err
	}
	return &docs[0], err
}

// Documents returns the documents of a file, in order.
func (t *Tx) Documents(file int64) ([]Document, error) {
	return t.documents("file = ? ORDER BY line", file)
}

// Document returns the document with an ID, or nil.
func (t *Tx) Document(id int64) (*Document, error) { return t.document("id = ?", id) }

// Record returns the document of a file that has a record ID, or nil.
func (t *Tx) Record(file int64, id string) (*Document, error) {
	return t.document("file = ? AND record = ?", file, id)
}

// AnyDocument returns some document of a file, or nil.
func (t *Tx) AnyDocument(file int64) (*Document, error) { return t.document("file = ?", file) }

// MoveDocument records that a record is now on another line.
func (t *Tx) MoveDocument(id int64, line int) error {
	return t.exec("UPDATE documents SET line = ? WHERE id = ?", line, id)
}

// RemoveDocument removes a document with its passages and names. Their vectors stay until PruneVectors.
func (t *Tx) RemoveDocument(id int64) error { return t.exec("DELETE FROM documents WHERE id = ?", id) }

// AddDocument stores a document of f with its passages, which get consecutive IDs, and its names.
func (t *Tx) AddDocument(f File, d extract.Document, passages []chunk.Passage) error {
	rev := fmt.Sprintf("%.8x", sha256.Sum256([]byte(d.Text)))
	doc, err := t.insert("INSERT INTO documents (file, record, line, digest, rev, title, sections, text) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		f.ID, d.ID, d.Line, Digest(d), rev, d.Title, asJSON{d.Sections}, d.Text)
	if err != nil {
		return err
	}
	ids := make([]int64, len(passages))
	for i, p := range passages {
		body := d.Text[p.Start:p.End]
		sum := sha256.Sum256([]byte(chunk.Input(p.Label, body)))
		ids[i], err = t.insert("INSERT INTO passages (doc, key, start, headings, label, text) VALUES (?, ?, ?, ?, ?, ?)",
			doc, int64(binary.LittleEndian.Uint64(sum[:])), p.Start, asJSON{p.Headings}, p.Label, body)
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
