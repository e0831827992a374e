package store

import (
	"context"
	"math"
	"slices"

	"github.com/gloss/gloss/kernels/vec"
)

// Structure returns what SQLite itself finds wrong with the database.
func (t *Tx) Structure() ([]string, error) {
	return all(t, column[string], `SELECT * FROM pragma_integrity_check WHERE integrity_check != 'ok'
		UNION SELECT 'rows of ' || "table" || ' have no owner' FROM pragma_foreign_key_check LIMIT 10`)
}

// Reindex rebuilds SQLite's own indexes, and drops the rows that have no owner.
func (s *Store) Reindex(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `REINDEX; DELETE FROM documents WHERE file NOT IN (SELECT id FROM files);
		DELETE FROM passages WHERE doc NOT IN (SELECT id FROM documents); DELETE FROM names WHERE doc NOT IN (SELECT id FROM documents)`)
	return s.explain(err)
}

// CheckFile reports whether a file's documents match their hashes, and whether its
// passages are whole and match them.
func (t *Tx) CheckFile(file int64) (documents, passages bool, err error) {
	summaries, err := t.Summaries(file)
	passages = true
	for _, s := range summaries {
		d, err := t.Document(s.ID)
		if d != nil && d.found {
			d.Blocks = nil
		}
		if err != nil || d == nil || Digest(d.Document) != s.Digest {
			return false, false, nil // a value that does not parse is damage too
		}
		var id, key, next int64
		var start int
		var label, body string
		var headings []string
		err = t.each("SELECT id, key, start, headings, label, text FROM passages WHERE doc = ? ORDER BY id", []any{s.ID},
			[]any{&id, &key, &start, asJSON{&headings}, &label, &body}, func() error {
				end := start + len(body)
				passages = passages && (next == 0 || id == next) && start >= 0 && end <= len(d.Text) && d.Text[start:end] == body && keyOf(label, body) == key
				next = id + 1
				return nil
			})
		passages = passages && err == nil && (next > 0 || len(d.Sections) == 0)
	}
	return true, passages, err
}

// PassageIDs returns the ID of every passage, in order.
func (t *Tx) PassageIDs() ([]int64, error) {
	return all(t, column[int64], "SELECT id FROM passages ORDER BY id")
}

// BadVectors returns the IDs of the vectors that are not of unit length, or not of the usual size.
func (t *Tx) BadVectors() (bad []int64, err error) {
	usual, err := all(t, column[int], "SELECT length(data) / 4 FROM vectors GROUP BY 1 ORDER BY count(*) DESC LIMIT 1")
	if err != nil {
		return nil, err
	}
	err = t.EachVector(0, func(id int64, v []float32) error {
		if !slices.Contains(usual, len(v)) || !IsUnit(v) {
			bad = append(bad, id)
		}
		return nil
	})
	return bad, err
}

// IsUnit reports whether a vector has the length that every stored one was given.
func IsUnit(v []float32) bool { return len(v) > 0 && math.Abs(float64(vec.Dot(v, v))-1) < 1e-3 }

// RemoveVectors drops some vectors, so that they are made again.
func (t *Tx) RemoveVectors(ids []int64) error {
	return t.exec("DELETE FROM vectors WHERE id IN (SELECT value FROM json_each(?))", asJSON{ids})
}
