package index

import (
	"context"
	"slices"

	"github.com/gloss/gloss/index/internal/store"
)

// An Entry names a document.
type Entry = store.Entry

// List returns the documents in the view, by path and then as they stand in their file.
func (v *View) List(ctx context.Context) (entries []Entry, err error) {
	err = v.read(ctx, func(r reading) error {
		entries, err = r.Entries()
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return !r.hasDocument(e.Number) })
		return err
	})
	return entries, err
}

// Holding returns the numbers of the documents in the view that have a line, such as a table's header.
func (v *View) Holding(ctx context.Context, line string) (numbers []int64, err error) {
	err = v.read(ctx, func(r reading) error {
		numbers, err = r.Holding(line)
		numbers = slices.DeleteFunc(numbers, func(n int64) bool { return !r.hasDocument(n) })
		return err
	})
	return numbers, err
}

// PassagesOf returns all the passages of a document in the view, in order.
func (v *View) PassagesOf(ctx context.Context, number int64) (out []Passage, err error) {
	err = v.read(ctx, func(r reading) error {
		ids, err := r.PassagesOf([]int64{number})
		if err != nil || !r.hasDocument(number) {
			return err
		}
		passages, err := r.Passages(ids)
		for _, p := range passages {
			out = append(out, Passage(p))
		}
		return err
	})
	return out, err
}
