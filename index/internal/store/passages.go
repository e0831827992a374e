package store

import (
	"errors"

	"github.com/gloss/gloss/index/internal/chunk"
	"github.com/gloss/gloss/index/internal/structure"
)

// A Passage is a stored passage, with what it inherits from its document.
type Passage struct {
	ID, Doc                 int64
	Path, DocID, Rev, Title string
	Headings                []string
	Start, End              int
	Text                    string
	Section                 int
	Twin                    int64
	Blocks                  structure.Blocks
}

// Passages returns, in the order given, those of ids that exist.
func (t *Tx) Passages(ids []int64) ([]Passage, error) {
	var passages []Passage
	var p Passage
	var key int64
	var label string
	var absent bool
	err := t.each(`SELECT p.id, p.doc, f.path, d.record, d.rev, d.title, p.headings, p.start, p.start + octet_length(p.text), p.text, p.section, p.twin, p.key, p.label, `+t.blocksOf("p")+`
		FROM json_each(?) j CROSS JOIN passages p ON p.id = j.value
		JOIN documents d ON d.id = p.doc JOIN files f ON f.id = d.file ORDER BY j.key`, []any{asJSON{ids}},
		[]any{&p.ID, &p.Doc, t.place(&p.Path), &p.DocID, &p.Rev, &p.Title, asJSON{&p.Headings}, &p.Start, &p.End, &p.Text, &p.Section, &p.Twin, &key, &label, asBlocks{&p.Blocks, &absent}}, func() error {
			if keyOf(label, p.Text) != key {
				return t.Store.Damage(errors.New("a passage does not match its hash"))
			}
			if absent {
				p.Blocks = structure.Find(p.Text, nil).Shifted(p.Start)
			}
			passages, p = append(passages, p), Passage{}
			return nil
		})
	return passages, err
}

// PassagesOf returns the IDs of the passages of some documents, in order.
func (t *Tx) PassagesOf(docs []int64) ([]int64, error) {
	return all(t, column[int64], "SELECT id FROM passages WHERE doc IN (SELECT value FROM json_each(?)) ORDER BY id", asJSON{docs})
}

// Twins returns, for each of ids in order, the hash that its copies share, or 0 if it is gone.
func (t *Tx) Twins(ids []int64) ([]int64, error) {
	return all(t, column[int64], "SELECT coalesce((SELECT twin FROM passages WHERE id = j.value), 0) FROM json_each(?) j ORDER BY j.key", asJSON{ids})
}

// Copies returns the IDs of the passages that share a hash, in order.
func (t *Tx) Copies(twin int64) ([]int64, error) {
	return all(t, column[int64], "SELECT id FROM passages WHERE twin = ? ORDER BY id", twin)
}

// Sample returns the text of up to n passages past an ID, spread evenly.
func (t *Tx) Sample(after int64, n int) ([]string, error) {
	return all(t, column[string], `WITH numbered AS (SELECT id, row_number() OVER (ORDER BY id) AS i, count(*) OVER () AS n FROM passages WHERE id > ?1)
		SELECT text FROM numbered JOIN passages USING (id) WHERE i % (1 + n / ?2) = 0`, after, n)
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

// InputsOf returns those of some passages that exist.
func (t *Tx) InputsOf(ids []int64) ([]Input, error) {
	return all(t, func(in *Input) []any { return []any{&in.ID, &in.Key, &in.label, &in.body} },
		"SELECT id, key, label, text FROM passages WHERE id IN (SELECT value FROM json_each(?))", asJSON{ids})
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
