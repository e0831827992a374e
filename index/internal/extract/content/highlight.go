package content

import "strings"

// A Highlight is the part of a quote that stands on one page. The words Before it tell it
// from others like it.
type Highlight struct {
	Page          int
	Before, Quote string
}

// A Picture is a page that was drawn.
type Picture struct {
	Page int
	JPEG []byte
	// Boxes cover a Highlight, as left, top, right and bottom, from 0 to 1.
	Boxes [][4]float64
}

// Highlights parts d.Text[start:end] among the first three pages that it stands on.
func (d Document) Highlights(start, end int) (all []Highlight) {
	const pages, before, longest = 3, 80, 8000
	for i, m := range d.Marks {
		from, to := max(start, m.At), end
		if i+1 < len(d.Marks) {
			to = min(to, d.Marks[i+1].At)
		}
		if m.Page > 0 && from < to && strings.TrimSpace(d.Text[from:to]) != "" && len(all) < pages {
			all = append(all, Highlight{m.Page, d.Text[max(m.At, from-before):from], d.Text[from:min(to, from+longest)]})
		}
	}
	return all
}
