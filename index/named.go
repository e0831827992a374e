package index

import (
	"context"
	"slices"

	"github.com/gloss/gloss/index/internal/names"
	"github.com/gloss/gloss/index/internal/store"
)

// maxNamesakes is the most documents and sections that may share a name for it to be a link.
const maxNamesakes = 8

// Named returns the first two passages of each document and section whose
// title, heading or file name text mentions, in order of mention.
//
// Case, accents, punctuation and spacing are ignored, as are a title's trailing
// "(1994 film)" and a heading's number. A name of one word counts only when it
// is capitalised, and a name inside a longer one does not count.
func (v *View) Named(ctx context.Context, text string) ([]Passage, error) {
	var out []Passage
	err := v.read(ctx, func(r reading) error {
		mentions, err := names.Mentions(text, r.NameCeilings)
		if err != nil {
			return err
		}
		var ids []int64
		targets := map[string][]store.Target{}
		covered := 0 // words up to the end of the last mention that counted
		for _, m := range mentions {
			if m.To <= covered {
				continue
			}
			found, known := targets[m.Key]
			if !known {
				if found, err = r.Targets(m.Key, r.docs, maxNamesakes+1); err != nil {
					return err
				}
				targets[m.Key] = found
			}
			for _, t := range found {
				if !m.Proper && (t.OneWord || m.To-m.From == 1) {
					continue
				}
				covered = m.To
				for id := t.First; id <= t.Last && len(found) <= maxNamesakes; id++ {
					if !slices.Contains(ids, id) {
						ids = append(ids, id)
					}
				}
			}
		}
		passages, err := r.Passages(ids)
		for _, p := range passages {
			out = append(out, Passage(p))
		}
		return err
	})
	return out, err
}
