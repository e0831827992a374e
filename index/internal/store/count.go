package store

// Counts are the sizes of a part of the index.
type Counts struct{ Files, Documents, Passages, Vectors int }

// Count counts some documents, or with nil all of them. Files counts those that
// hold them, and Vectors the passages that have one.
func (t *Tx) Count(docs []int64) (c Counts, err error) {
	documents, passages, args := "documents", "passages", []any(nil)
	if docs != nil {
		documents, args = "(SELECT file FROM documents WHERE id IN (SELECT value FROM json_each(?1)))", []any{asJSON{docs}}
		passages = "(SELECT key FROM passages WHERE doc IN (SELECT value FROM json_each(?1)))"
	}
	err = t.one("SELECT count(DISTINCT file), count(*), (SELECT count(*) FROM "+passages+"), (SELECT count(*) FROM "+passages+" JOIN vectors USING (key)) FROM "+documents,
		args, &c.Files, &c.Documents, &c.Passages, &c.Vectors)
	return c, err
}

// Holds reports whether there is any passage, and any vector.
func (t *Tx) Holds() (passages, vectors bool, err error) {
	err = t.one("SELECT EXISTS (SELECT 1 FROM passages), EXISTS (SELECT 1 FROM vectors)", nil, &passages, &vectors)
	return passages, vectors, err
}
