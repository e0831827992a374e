package index

import (
	"context"
	"fmt"

	"github.com/gloss/gloss/index/internal/store"
)

// A Document is a file's text as it was indexed, or one record of a corpus.
type Document struct{ Path, ID, Rev, Title, Text string }

// Document returns the document at path. Only a record of a corpus has an id.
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
			if file == 0 || !r.inScope(file) {
				continue
			}
			d, err := r.Record(file, id)
			if err != nil {
				return err
			}
			if d == nil {
				return noSuchRecord(r.Tx, file, path, id)
			}
			doc = &Document{path, d.ID, d.Rev, d.Title, d.Text}
			return nil
		}
		return fmt.Errorf("%q is not an indexed file; give a path that `gloss search` prints, or add it with `gloss add`", path)
	})
	return doc, err
}

func noSuchRecord(tx *store.Tx, file int64, path, id string) error {
	example, err := tx.AnyDocument(file)
	switch {
	case err != nil:
		return err
	case example == nil:
		return fmt.Errorf("%s held no records when it was added; add it again once it does", path)
	case example.ID == "":
		return fmt.Errorf("%s is one document, not a corpus; leave out --id", path)
	case id == "":
		return fmt.Errorf("%s is a corpus, so --id is needed; for example --id %q", path, example.ID)
	}
	return fmt.Errorf("%s has no record with the id %q; `gloss search` prints ids, such as %q", path, id, example.ID)
}

// Place says where a person would look for a byte offset of p's document:
// "line 12", or on a long line "line 1, column 4210", counted in characters.
// For a record of a corpus it is the record's line in the file.
func (v *View) Place(ctx context.Context, p Passage, offset int) (string, error) {
	var place string
	err := v.read(ctx, func(r reading) error {
		d, err := r.Document(p.Doc)
		if err != nil {
			return err
		}
		if d == nil || !r.inScope(d.File) {
			return fmt.Errorf("%s has changed in the index since it was searched; try again", p.Path)
		}
		if offset < 0 || offset > len(d.Text) {
			return fmt.Errorf("offset %d is outside the %d bytes of %s", offset, len(d.Text), p.Path)
		}
		place = d.Place(offset)
		return nil
	})
	return place, err
}
