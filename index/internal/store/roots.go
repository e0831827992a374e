package store

import (
	"errors"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A Root is a file or folder that was added, and the options that it was added with.
type Root struct {
	Path     string
	Folder   bool
	Excludes []string
	Tags     map[string][]string
	OCRLang  string
	Problems []content.Problem // why it could not be listed, the last time
}

func (t *Tx) rootColumns(r *Root) []any {
	return []any{t.place(&r.Path), &r.Folder, asJSON{&r.Excludes}, asJSON{&r.Tags}, &r.OCRLang, asJSON{&r.Problems}}
}

// Roots returns every root, by path.
func (t *Tx) Roots() ([]Root, error) {
	return all(t, t.rootColumns, "SELECT path, folder, excludes, tags, ocr_lang, problems FROM roots ORDER BY path")
}

// PutRoot records r. It changes nothing if r is as recorded.
func (t *Tx) PutRoot(r Root) error {
	return t.exec("INSERT OR REPLACE INTO roots SELECT ?, ?, ?, ?, ?, ? EXCEPT SELECT * FROM roots WHERE path = ?1", t.rootColumns(&r)...)
}

// RemoveRoot removes a root, and leaves its files alone.
func (t *Tx) RemoveRoot(path string) error {
	return errors.Join(t.SetScrubDue(true), t.exec("DELETE FROM roots WHERE path = ?", t.place(&path)))
}
