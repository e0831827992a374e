package index

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/gloss/gloss/index/internal/store"
)

// A Source is a range of a document, as a person would look it up.
type Source struct {
	Path, DocID, Rev, Label string
	Start, End              int    // bytes of the document's text
	Place                   string // such as "page 5 (printed iii)" or "line 1, column 4210"
	Page                    int    // or slide; 0 if there are none
	// Stale is set if the file has changed or gone since it was read.
	Stale bool
}

// Sources returns where some bytes of p's document stand: there, and then in each
// copy of p that the view holds. If the document has left the index since it was
// searched, or after an error, there is one Source, which is stale and has no place.
func (v *View) Sources(ctx context.Context, p Passage, start, end int) ([]Source, error) {
	out := []Source{{Path: p.Path, DocID: p.DocID, Rev: p.Rev, Label: p.Label(), Start: start, End: end, Stale: true}}
	err := v.read(ctx, func(r reading) error {
		twins, err := r.copies(p)
		i := slices.IndexFunc(twins, func(t store.Passage) bool { return t.ID == p.ID })
		if err != nil || i < 0 {
			return err
		}
		own := twins[i] // p may have been widened
		var found []Source
		for _, t := range slices.Concat(twins[i:i+1], twins[:i], twins[i+1:]) {
			s := Source{Path: t.Path, DocID: t.DocID, Rev: t.Rev, Label: Passage(t).Label(), Start: start, End: end}
			if t.Rev != own.Rev || t.Start != own.Start {
				s.Start, s.End = max(start, own.Start)+t.Start-own.Start, min(end, own.End)+t.Start-own.Start
			}
			if s.Start < s.End || t.ID == own.ID {
				if err := r.cited.locate(r.Tx, t.Doc, &s); err != nil {
					return err
				}
				found = append(found, s)
			}
		}
		out = found
		return nil
	})
	return out, err
}

// Copies returns the passages in the view that have p's words, p among them.
func (v *View) Copies(ctx context.Context, p Passage) (out []Passage, err error) {
	err = v.read(ctx, func(r reading) error {
		twins, err := r.copies(p)
		for _, t := range twins {
			out = append(out, Passage(t))
		}
		return err
	})
	return out, err
}

func (r reading) copies(p Passage) ([]store.Passage, error) {
	ids, err := r.Copies(p.Twin)
	if err != nil {
		return nil, err
	}
	return r.Passages(slices.DeleteFunc(ids, func(id int64) bool { return !r.hasPassage(id) }))
}

// A citedCache holds what one answer cites again and again.
type citedCache struct {
	mu    sync.Mutex
	docs  map[int64]*store.Document
	bytes int // of their text
	files map[string]store.File
}

func (c *citedCache) locate(tx *store.Tx, number int64, s *Source) (err error) {
	const most = 64 << 20
	c.mu.Lock()
	defer c.mu.Unlock()
	d := c.docs[number]
	if d == nil {
		if c.docs == nil || c.bytes > most {
			c.docs, c.files, c.bytes = map[int64]*store.Document{}, map[string]store.File{}, 0
		}
		if d, err = tx.Document(number); d == nil {
			return err
		}
		c.docs[number], c.bytes = d, c.bytes+len(d.Text)
	}
	if s.Start < 0 || s.Start > len(d.Text) {
		return fmt.Errorf("offset %d is outside the %d bytes of %s", s.Start, len(d.Text), s.Path)
	}
	s.Place, s.Page = d.Cite(s.Start, s.End)
	f, ok := c.files[s.Path]
	if !ok {
		if f, err = tx.FileAt(s.Path); err != nil {
			return err
		}
	}
	s.Stale, c.files[s.Path] = !unchanged(&f), f
	return nil
}

// unchanged reports whether a file is as it was read. If it has only been touched, f learns its new time.
func unchanged(f *store.File) bool {
	info, err := os.Stat(f.Path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != f.Size {
		return false
	}
	if mtime := info.ModTime().UnixNano(); mtime != f.Mtime || !f.Settled {
		if data, err := os.ReadFile(f.Path); err != nil || hashOf(data) != f.Hash {
			return false
		}
		f.Mtime, f.Settled = mtime, true
	}
	return true
}
