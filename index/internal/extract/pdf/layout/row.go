package layout

import (
	"cmp"
	"slices"
)

// A row is spans that stand side by side, from left to right.
type row []span

// rowsOf groups spans by their baselines, from the top. A ruled table is a row of its own.
func rowsOf(spans []span) (rows []row) {
	var lead span // the longest span of the last row
	for _, s := range slices.SortedStableFunc(slices.Values(spans), func(a, b span) int { return cmp.Compare(a.Y1, b.Y1) }) {
		if len(rows) == 0 || s.table != nil || lead.table != nil || s.Y1-lead.Y1 > 0.5*min(max(s.Size, lead.Size), 1.5*min(s.Size, lead.Size)) {
			rows, lead = append(rows, nil), s
		} else if len(s.text) > len(lead.text) {
			lead = s
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], s)
	}
	for _, r := range rows {
		slices.SortStableFunc(r, func(a, b span) int { return cmp.Compare(a.X0, b.X0) })
	}
	return rows
}

// line returns the row as one span, in the style of its longest.
func (r row) line() span {
	line := slices.MaxFunc(r, func(a, b span) int { return cmp.Compare(len(a.text), len(b.text)) })
	backwards := rightToLeft(line.text)
	line.text, line.item = "", r[0].item || len(r) > 1 && isMarker(r[0].text)
	for _, s := range r {
		if backwards {
			line.text = spaced(s.text, line.text)
		} else if line.text += " " + s.text; line.text[0] == ' ' {
			line.text = line.text[1:]
		}
		line.X0, line.X1 = min(line.X0, s.X0), max(line.X1, s.X1)
		line.Bold, line.Italic = line.Bold && s.Bold, line.Italic && s.Italic
	}
	return line
}

// A band is spans with no empty strip across the page between them.
type band struct {
	Box
	spans []span
}

func bandsOf(spans []span) (bands []band) {
	for _, s := range slices.SortedStableFunc(slices.Values(spans), func(a, b span) int { return cmp.Compare(a.Y0, b.Y0) }) {
		if len(bands) == 0 || s.Y0 > bands[len(bands)-1].Y1 {
			bands = append(bands, band{Box: s.Box})
		}
		b := &bands[len(bands)-1]
		b.Box, b.spans = b.union(s.Box), append(b.spans, s)
	}
	return bands
}

func spansIn(bands []band) (spans []span) {
	for _, b := range bands {
		spans = append(spans, b.spans...)
	}
	return spans
}
