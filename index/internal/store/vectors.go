package store

import (
	"database/sql"
	"encoding/binary"
	"math"
)

// A vector belongs to a key, not to a passage. So copies share one, and a
// passage that survives an edit of its document keeps it.

const lacksVector = "NOT EXISTS (SELECT 1 FROM vectors v WHERE v.key = p.key)"

// Unembedded returns the first n passages past an ID that have no vector.
func (t *Tx) Unembedded(after int64, n int) ([]Input, error) { return t.inputs(lacksVector, after, n) }

// CountUnembedded returns how many vectors are still to be made.
func (t *Tx) CountUnembedded() (n int, err error) {
	err = t.one("SELECT count(DISTINCT key) FROM passages p WHERE "+lacksVector, nil, &n)
	return n, err
}

// SetEmbedder records whose vectors will be stored, and drops those there are.
func (t *Tx) SetEmbedder(fingerprint string) error {
	if err := t.exec("DELETE FROM vectors"); err != nil {
		return err
	}
	return t.exec("UPDATE state SET embedder = ?", fingerprint)
}

// AddVector stores the vector of a key.
func (t *Tx) AddVector(key int64, v []float32) error {
	data, err := binary.Append(nil, binary.LittleEndian, v)
	if err != nil {
		return err
	}
	return t.exec("INSERT INTO vectors (key, data) VALUES (?, ?)", key, data)
}

// PruneVectors drops the vectors that no passage has.
func (t *Tx) PruneVectors() error {
	return t.exec("DELETE FROM vectors WHERE key IN (SELECT key FROM vectors EXCEPT SELECT key FROM passages)")
}

// VectorStats describes the stored vectors. It is zero if there are none.
type VectorStats struct {
	Count, Dims int
	Last        int64 // the highest ID
}

// VectorStats returns the VectorStats.
func (t *Tx) VectorStats() (s VectorStats, err error) {
	err = t.one(`SELECT (SELECT count(*) FROM vectors), coalesce((SELECT length(data) / 4 FROM vectors LIMIT 1), 0),
		coalesce((SELECT max(id) FROM vectors), 0)`, nil, &s.Count, &s.Dims, &s.Last)
	return s, err
}

// EachVector calls use with the vectors past an ID, in order. It reuses v.
func (t *Tx) EachVector(after int64, use func(id int64, v []float32) error) error {
	var (
		id   int64
		data sql.RawBytes
		v    []float32
	)
	return t.each("SELECT id, data FROM vectors WHERE id > ? ORDER BY id", []any{after}, []any{&id, &data}, func() error {
		v = v[:0]
		for i := 0; i+4 <= len(data); i += 4 {
			v = append(v, math.Float32frombits(binary.LittleEndian.Uint32(data[i:])))
		}
		return use(id, v)
	})
}

// An Embedding says which vector a passage has.
type Embedding struct{ Passage, Vector int64 }

// Embeddings returns one for each passage that has a vector. Those of one vector are in order of passage.
func (t *Tx) Embeddings() ([]Embedding, error) {
	return all(t, func(e *Embedding) []any { return []any{&e.Passage, &e.Vector} },
		"SELECT p.id, v.id FROM passages p CROSS JOIN vectors v USING (key) ORDER BY p.key, p.id")
}
