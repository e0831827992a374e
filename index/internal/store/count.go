package store

// Counts are the sizes of a part of the index.
type Counts struct{ Files, Documents, Passages, Vectors int }

// Count counts some files, or with nil all of them. Vectors counts the passages that have one.
func (t *Tx) Count(files []int64) (c Counts, err error) {
	into := []any{&c.Files, &c.Documents, &c.Passages, &c.Vectors}
	if files == nil {
		err = t.one(`SELECT (SELECT count(*) FROM files), (SELECT count(*) FROM documents), (SELECT count(*) FROM passages),
			(SELECT count(*) FROM passages JOIN vectors USING (key))`, nil, into...)
		return c, err
	}
	err = t.one(`WITH f AS (SELECT id FROM files WHERE id IN (SELECT value FROM json_each(?))),
			d AS (SELECT id FROM documents WHERE file IN f), p AS (SELECT key FROM passages WHERE doc IN d)
		SELECT (SELECT count(*) FROM f), (SELECT count(*) FROM d), (SELECT count(*) FROM p),
			(SELECT count(*) FROM p JOIN vectors USING (key))`, []any{asJSON{files}}, into...)
	return c, err
}

// Holds reports whether there is any passage, and any vector.
func (t *Tx) Holds() (passages, vectors bool, err error) {
	err = t.one("SELECT EXISTS (SELECT 1 FROM passages), EXISTS (SELECT 1 FROM vectors)", nil, &passages, &vectors)
	return passages, vectors, err
}
