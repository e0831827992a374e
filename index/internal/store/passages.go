package store

import "github.com/gloss/gloss/index/internal/chunk"

// A Passage is a stored passage, with what it inherits from its document.
type Passage struct {
	ID, Doc                 int64
	Path, DocID, Rev, Title string
	Headings                []string
	Start, End              int
	Text                    string
}

// Passages returns, in the order given, those of ids that exist.
func (t *Tx) Passages(ids []int64) ([]Passage, error) {
	return all(t, func(p *Passage) []any {
		return []any{&p.ID, &p.Doc, &p.Path, &p.DocID, &p.Rev, &p.Title, asJSON{&p.Headings}, &p.Start, &p.End, &p.Text}
	}, `SELECT p.id, p.doc, f.path, d.record, d.rev, d.title, p.headings, p.start, p.start + octet_length(p.text), p.text
		FROM json_each(?) j CROSS JOIN passages p ON p.id = j.value
		JOIN documents d ON d.id = p.doc JOIN files f ON f.id = d.file ORDER BY j.key`, asJSON{ids})
}

// PassagesOf returns the IDs of the passages of some files.
func (t *Tx) PassagesOf(files []int64) ([]int64, error) {
	return all(t, column[int64], "SELECT p.id FROM documents d JOIN passages p ON p.doc = d.id WHERE d.file IN (SELECT value FROM json_each(?))", asJSON{files})
}

// An Input is what is indexed and embedded for a passage.
type Input struct {
	ID, Key     int64
	label, body string
}

// Text returns the passage with its label.
func (in Input) Text() string { return chunk.Input(in.label, in.body) }

func (t *Tx) inputs(condition string, after int64, n int) ([]Input, error) {
	return all(t, func(in *Input) []any { return []any{&in.ID, &in.Key, &in.label, &in.body} },
		"SELECT id, key, label, text FROM passages p WHERE id > ? AND "+condition+" ORDER BY id LIMIT ?", after, n)
}

// Inputs returns the first n passages past an ID.
func (t *Tx) Inputs(after int64, n int) ([]Input, error) { return t.inputs("true", after, n) }

// LastPassage returns the highest ID that a passage has ever had.
func (t *Tx) LastPassage() (id int64, err error) {
	err = t.one("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'passages'", nil, &id)
	return id, err
}

// Removed returns the passages that were removed since SetSynced, in order.
func (t *Tx) Removed() ([]int64, error) {
	return all(t, column[int64], "SELECT passage FROM removed ORDER BY passage")
}

// SetSynced records that the keyword index holds the passages up to last, and none that were removed.
func (t *Tx) SetSynced(last int64) error {
	if err := t.exec("DELETE FROM removed WHERE true"); err != nil {
		return err
	}
	return t.exec("UPDATE state SET synced = ?1 WHERE synced != ?1", last)
}
