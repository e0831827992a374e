package index

import (
	"context"
	"slices"

	"github.com/gloss/gloss/index/internal/chunk"
)

// A Passage is a few sentences of one section of a document.
type Passage struct {
	ID, Doc    int64    // never reused; an edit gives a document and its passages new ones
	Path       string   // absolute
	DocID      string   // within a JSONL corpus or a mailbox
	Rev        string   // a hash of the document's text
	Title      string   // of the document
	Headings   []string // outermost first, without the title
	Start, End int      // bytes of the document's text
	Text       string   // the document's text[Start:End]
	Section    int      // its number in the document; tables and records end one, as headings do
	Twin       int64    // the same for copies of one passage
	Blocks     Blocks   // those of the document that it overlaps
}

// Label returns the title and headings, with which the text is indexed and embedded.
func (p Passage) Label() string { return chunk.Label(p.Title, p.Headings) }

// Around returns the passages that run up to p and on from it under the same
// headings, nearest first: at most reach on each side.
func (v *View) Around(ctx context.Context, p Passage, reach int) (before, after []Passage, err error) {
	side := func(r reading, direction int64) (run []Passage, err error) {
		ids := make([]int64, reach)
		for i := range ids {
			ids[i] = p.ID + direction*int64(i+1)
		}
		found, err := r.Passages(ids)
		for _, next := range found {
			if next.Doc != p.Doc || !r.hasDocument(p.Doc) || !slices.Equal(next.Headings, p.Headings) {
				break
			}
			run = append(run, Passage(next))
		}
		return run, err
	}
	err = v.read(ctx, func(r reading) (err error) {
		if before, err = side(r, -1); err == nil {
			after, err = side(r, 1)
		}
		return err
	})
	return before, after, err
}

// Widen returns p with other bounds in its document, or as it is if that has left the index.
func (v *View) Widen(ctx context.Context, p Passage, start, end int) (Passage, error) {
	err := v.read(ctx, func(r reading) error {
		text, err := r.Excerpt(p.Doc, start, end)
		if text == "" || !r.hasDocument(p.Doc) {
			return err
		}
		p.Start, p.End, p.Text, p.Blocks = start, start+len(text), text, slices.Clone(p.Blocks)
		for _, direction := range []int64{-1, 1} {
			for id := p.ID + direction; p.ID > 0; id += direction {
				next, err := r.Passages([]int64{id})
				if err != nil {
					return err
				} else if len(next) == 0 || next[0].Doc != p.Doc || next[0].End <= p.Start || next[0].Start >= p.End {
					break
				}
				p.Blocks = append(p.Blocks, next[0].Blocks...)
			}
		}
		p.Blocks = p.Blocks.Sorted()
		return nil
	})
	return p, err
}
