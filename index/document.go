package index

import (
	"context"

	"github.com/gloss/gloss/index/internal/store"
)

// A Document is a file's text as it was indexed, or one record of a corpus or mailbox.
type Document struct {
	Path, ID, Rev, Title, Text string
	Blocks                     Blocks
}

// Document returns the document at path. Only a record of a corpus, a mailbox or an
// archive has an id, which may be left out if there is no other.
func (v *View) Document(ctx context.Context, path, id string) (*Document, error) {
	paths, err := spellings(path)
	if err != nil {
		return nil, err
	}
	var doc *Document
	err = v.read(ctx, func(r reading) error {
		for _, path := range paths {
			file, err := r.FileAt(path)
			if err != nil {
				return err
			}
			d, err := r.Record(file.ID, id)
			if d == nil && err == nil && id == "" && file.Documents == 1 {
				d, err = r.AnyDocument(file.ID)
			}
			switch {
			case err != nil:
				return err
			case d != nil && r.hasDocument(d.Number):
				doc = &Document{path, d.ID, d.Rev, d.Title, d.Text, d.Blocks}
				return nil
			case file.ID != 0 && r.docs == nil:
				return noSuchRecord(r.Tx, file, id)
			}
		}
		return notIndexed("%q is not an indexed file; give a path that `gloss search` prints, or add it with `gloss add`", path)
	})
	return doc, err
}

func noSuchRecord(tx *store.Tx, file store.File, id string) error {
	path := file.Path
	example, err := tx.AnyDocument(file.ID)
	switch {
	case err != nil:
		return err
	case file.Skipped():
		return notIndexed("%s was not read: %w", path, &file.Problems[0])
	case example == nil:
		return notIndexed("%s was empty when it was added; run `gloss sync` once it is not", path)
	case example.ID == "":
		return notIndexed("%s is one document, not a corpus; leave out --id", path)
	case id == "":
		return notIndexed("%s holds many documents, so --id is needed; for example --id %q", path, example.ID)
	}
	return notIndexed("%s has no record with the id %q; `gloss search` prints ids, such as %q", path, id, example.ID)
}
