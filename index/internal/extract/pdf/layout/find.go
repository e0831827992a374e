package layout

// A match of longRun letters counts anywhere on the page, and one of shortRun if it starts
// within closeBy letters of the last.
const longRun, shortRun, closeBy = 12, 2, 40

// Find returns boxes, a line each, around the glyphs that spell a quote. Only letters and
// digits are compared, in runs, since a quote is in reading order and glyphs need not be.
func Find(glyphs []Glyph, before, quote string) (boxes []Box) {
	var page []rune
	var owner []int // the glyph of each
	for i, g := range glyphs {
		for _, r := range letters(g.Text) {
			page, owner = append(page, r), append(owner, i)
		}
	}
	lead := []rune(letters(before))
	wanted, next := append(lead, []rune(letters(quote))...), -closeBy
	for i := 0; i < len(wanted); {
		at, n := longest(page, wanted[i:], next)
		if n < min(longRun, len(wanted)) && (n < min(shortRun, len(wanted)-i) || at < next || at >= next+closeBy) {
			i++
			continue
		}
		if skipped := max(len(lead)-i, 0); skipped < n {
			for _, g := range glyphs[owner[at+skipped] : owner[at+n-1]+1] {
				boxes = grown(boxes, g)
			}
		}
		i, next = i+n, at+n
	}
	return boxes
}

// longest finds the longest start of wanted in page. Among equals, it is the first from an offset on.
func longest(page, wanted []rune, from int) (at, length int) {
	for k := range page {
		i, n := (k+max(from, 0))%len(page), 0
		for n < len(wanted) && i+n < len(page) && page[i+n] == wanted[n] {
			n++
		}
		if n > length {
			at, length = i, n
		}
	}
	return at, length
}

// grown takes a glyph into the last box if it carries on that line, or that column.
func grown(boxes []Box, g Glyph) []Box {
	if len(boxes) == 0 {
		return []Box{g.Box}
	}
	last := &boxes[len(boxes)-1]
	joined, em := last.union(g.Box), max(min(last.Width(), last.Height()), min(g.Width(), g.Height()))
	line := joined.Height() < 1.5*max(g.Height(), em) && joined.Width() < last.Width()+g.Width()+2*em
	column := joined.Width() < 1.5*max(g.Width(), em) && joined.Height() < last.Height()+g.Height()+em && last.Width() < 2*g.Height()
	if !line && !column {
		return append(boxes, g.Box)
	}
	*last = joined
	return boxes
}
