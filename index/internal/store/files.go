package store

import (
	"errors"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// A File is what is known of a file as it was last met, whether it was read or not.
type File struct {
	ID          int64
	Root, Path  string // Path is Root or lies under it
	Size, Mtime int64
	Settled     bool // it was old enough for an edit to change Mtime
	Hash        string
	Reading
	Cut       Cut
	Documents int // not written by PutFile
}

// A Reading says how a file was extracted, and what that left unread.
type Reading struct {
	Extractor         int // 0 if it could not be opened
	Encoding, OCRLang string
	OCRPages          int
	Tools             string // the optional programs, if others might read more
	Problems          []content.Problem
}

// Skipped reports whether nothing of the file could be read.
func (f File) Skipped() bool { return f.Documents == 0 && len(f.Problems) > 0 }

// A Cut is what decided the bounds of a file's passages.
type Cut struct {
	Chunker int
	Counter string // the fingerprint of the embedder that counted tokens, if one did
}

const fileColumns = "size, mtime, settled, hash, encoding, ocr_lang, ocr_pages, tools, extractor, chunker, counter, problems"

// columns returns pointers, which serve to write as well as to scan.
func (f *File) columns() []any {
	return []any{&f.Size, &f.Mtime, &f.Settled, &f.Hash, &f.Encoding, &f.OCRLang, &f.OCRPages, &f.Tools, &f.Extractor, &f.Cut.Chunker, &f.Cut.Counter, asJSON{&f.Problems}}
}

func (t *Tx) files(where string, args ...any) ([]File, error) {
	return all(t, func(f *File) []any {
		return append(f.columns(), &f.ID, t.place(&f.Root), t.place(&f.Path), &f.Documents)
	},
		"SELECT "+fileColumns+", id, root, path, (SELECT count(*) FROM documents WHERE file = files.id) FROM files WHERE "+where+" ORDER BY path", args...)
}

// Files returns every file, by path.
func (t *Tx) Files() ([]File, error) { return t.files("true") }

// FileAt returns the file at path. Its ID is 0 if there is none.
func (t *Tx) FileAt(path string) (File, error) {
	files, err := t.files("path IN (?, ?)", path, t.place(&path))
	return append(files, File{})[0], err
}

// PutFile records f and leaves its documents alone. It sets the ID of a new file.
func (t *Tx) PutFile(f *File) error {
	const values = "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14"
	return t.one("INSERT INTO files ("+fileColumns+", root, rel, id) VALUES ("+values+", nullif(?15, 0))"+
		" ON CONFLICT (id) DO UPDATE SET ("+fileColumns+", root, rel) = ("+values+") RETURNING id",
		append(f.columns(), t.place(&f.Root), f.Path[len(f.Root):], f.ID), &f.ID)
}

// RemoveFile removes a file with its documents, passages and names.
func (t *Tx) RemoveFile(id int64) error {
	return errors.Join(t.noteErased("file = ?", id), t.exec("DELETE FROM files WHERE id = ?", id))
}
