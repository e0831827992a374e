package store

import (
	"path/filepath"
	"strings"

	"github.com/gloss/gloss/index/internal/extract"
)

// A File is what is known of a file as it was last read.
type File struct {
	ID          int64
	Root, Path  string // Path is Root or lies under it
	Size, Mtime int64
	Hash        string
	Encoding    string
	Extractor   int
	Cut         Cut
	Problems    []extract.Problem
}

// A Cut is what decided the bounds of a file's passages.
type Cut struct {
	Chunker int
	Counter string // the fingerprint of the embedder that counted tokens, if one did
}

// Files returns every file, by path.
func (t *Tx) Files() ([]File, error) {
	return all(t, func(f *File) []any {
		return []any{&f.ID, &f.Root, &f.Path, &f.Size, &f.Mtime, &f.Hash, &f.Encoding, &f.Extractor, &f.Cut.Chunker, &f.Cut.Counter, asJSON{&f.Problems}}
	}, "SELECT id, root, path, size, mtime, hash, encoding, extractor, chunker, counter, problems FROM files ORDER BY path")
}

// FileAt returns the ID of the file at path, or 0.
func (t *Tx) FileAt(path string) (id int64, err error) {
	err = t.one("SELECT coalesce(max(id), 0) FROM files WHERE path = ?", []any{path}, &id)
	return id, err
}

// FilesIn returns the IDs of the files at or under path.
func (t *Tx) FilesIn(path string) ([]int64, error) {
	const sep = filepath.Separator
	dir := strings.TrimSuffix(path, string(sep))
	return all(t, column[int64], "SELECT id FROM files WHERE path = ? OR path > ? AND path < ?", path, dir+string(sep), dir+string(sep+1))
}

// PutFile records f and leaves its documents alone. It sets the ID of a new file.
func (t *Tx) PutFile(f *File) error {
	return t.one(`INSERT INTO files (id, root, rel, size, mtime, hash, encoding, extractor, chunker, counter, problems)
		VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
		ON CONFLICT (id) DO UPDATE SET (root, rel, size, mtime, hash, encoding, extractor, chunker, counter, problems) =
			(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
		RETURNING id`,
		[]any{f.ID, f.Root, f.Path[len(f.Root):], f.Size, f.Mtime, f.Hash, f.Encoding, f.Extractor, f.Cut.Chunker, f.Cut.Counter, asJSON{f.Problems}}, &f.ID)
}

// RemoveFile removes a file with its documents, passages and names.
func (t *Tx) RemoveFile(id int64) error { return t.exec("DELETE FROM files WHERE id = ?", id) }
