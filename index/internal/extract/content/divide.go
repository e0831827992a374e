package content

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/structure"
)

// Divide cuts d's sections at the ends of some parts, which are in order and may lie inside one
// another. What is within a part gains its Name as a heading.
func (d *Document) Divide(parts structure.Blocks) {
	if len(parts) == 0 {
		return
	}
	var sections []Section
	around := parts.Sweep()
	for _, s := range d.Sections {
		within, cuts := around(s.Start, s.End), []int{s.Start, s.End}
		for _, p := range within {
			if !s.Table {
				cuts = append(cuts, max(p.Start, s.Start), min(p.End, s.End))
			}
		}
		cuts = slices.Compact(slices.Sorted(slices.Values(cuts)))
		over := within.Sweep()
		for i, start := range cuts[:len(cuts)-1] {
			piece := Section{start, cuts[i+1], slices.Clone(s.Headings), s.Table}
			for _, p := range over(piece.Start, piece.End) {
				piece.Headings = append(piece.Headings, p.Name)
			}
			if strings.TrimSpace(d.Text[piece.Start:piece.End]) != "" {
				sections = append(sections, piece)
			}
		}
	}
	d.Sections = sections
}
