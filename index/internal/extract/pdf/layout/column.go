package layout

import (
	"cmp"
	"math"
	"slices"
)

// maxCuts bounds the work on a page that is no text, such as a map.
const maxCuts = 8

// columns cuts spans into the parts that are each read from top to bottom.
func (l *layer) columns(spans []span, cuts int) [][]span {
	if len(spans) == 0 {
		return nil
	}
	bands, em := bandsOf(spans), sizes{}.add(spans).body()
	var best struct {
		from, to, lines int
		x               float64
	}
	for _, x := range leftEdges(spans, em) {
		crosses := func(s span) bool { return s.X0 < x-0.25*em && s.X1 > x-0.5*em }
		for from, to := 0, 0; from < len(bands) && cuts < maxCuts; from = to + 1 {
			for to = from; to < len(bands) && !slices.ContainsFunc(bands[to].spans, crosses); {
				to++
			}
			i, j := proseIn(bands[from:to], em)
			if lines := l.sideBySide(bands[from+i:from+j], x-0.25*em); lines > best.lines {
				best.from, best.to, best.lines, best.x = from+i, from+j, lines, x-0.25*em
			}
		}
	}
	if best.lines == 0 {
		return [][]span{spans}
	}
	left, right := split(spansIn(bands[best.from:best.to]), best.x)
	if rightToLeft(left[len(left)/2].text) && rightToLeft(right[len(right)/2].text) {
		left, right = right, left
	}
	var parts [][]span
	for _, part := range [][]span{spansIn(bands[:best.from]), left, right, spansIn(bands[best.to:])} {
		parts = append(parts, l.columns(part, cuts+1)...)
	}
	return parts
}

// leftEdges returns where a column may begin: at an x where two spans or more do.
func leftEdges(spans []span, em float64) (edges []float64) {
	var xs []float64
	for _, s := range spans {
		xs = append(xs, s.X0)
	}
	slices.Sort(xs)
	for i := 1; i+1 < len(xs) && len(edges) < 200; i++ {
		if xs[i] > xs[0]+4*em && xs[i+1]-xs[i] < 2*em && (len(edges) == 0 || xs[i]-edges[len(edges)-1] > 0.2*em) {
			edges = append(edges, xs[i])
		}
	}
	return edges
}

// proseIn leaves out what stands apart above or below columns, such as a date or a table.
func proseIn(bands []band, em float64) (from, to int) {
	prose := func(b band) bool {
		n := count(b.spans, func(s span) bool { return long(s) || bulleted(s) })
		return n > 0 && (len(b.spans) < 3 || 3*n > len(b.spans)) || count(b.spans, func(s span) bool { return s.table != nil }) > 0
	}
	if from = slices.IndexFunc(bands, prose); from < 0 {
		return 0, 0
	}
	for to = len(bands); !prose(bands[to-1]); {
		to--
	}
	for from > 0 && len(bands[from-1].spans) < 3 && bands[from].Y0-bands[from-1].Y1 < 2*em {
		from--
	}
	for to < len(bands) && len(bands[to].spans) < 3 && bands[to].Y0-bands[to-1].Y1 < 1.5*em {
		to++
	}
	return from, to
}

// sideBySide scores bands by their lines of prose if they are two columns that part
// at x. It returns 0 if they are to be read across, as a table is.
func (l *layer) sideBySide(bands []band, x float64) int {
	if len(bands) == 0 {
		return 0
	}
	spans := spansIn(bands)
	left, right := split(spans, x)
	top, bottom := bands[0].Y0, bands[len(bands)-1].Y1
	rules := count(l.across, func(r Box) bool { return r.X0 < x-20 && r.X1 > x+20 && r.Y0 > top && r.Y0 < bottom })
	if len(left) < 2 || len(right) < 2 {
		return 0
	}
	// A table is drawn cell by cell; columns are drawn one after the other, or line by line.
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.order, b.order) })
	switches := 0
	for i := 1; i < len(spans); i++ {
		if (spans[i].X0 < x) != (spans[i-1].X0 < x) {
			switches++
		}
	}
	a, aProse := proseLines(left)
	b, bProse := proseLines(right)
	apart := switches <= 1+min(len(left), len(right))/5
	byLine := 2*switches >= 3*min(len(left), len(right))
	switch {
	case aProse && bProse && min(a, b) >= 2 && (apart || rules < 2 && (byLine || min(a, b) > 3*switches/2)):
	case apart && (aProse && a >= 5 || bProse && b >= 5 || min(a, b) >= 5) && !(spans[0].Scanned && paired(left, right)):
	case switches == 1 && count(left, bulleted) >= 2 && count(right, bulleted) >= 2:
	default:
		return 0
	}
	return 1 + a + b
}

// proseLines counts the lines that are not in rows of cells, and says whether most text is in them.
func proseLines(spans []span) (lines int, most bool) {
	share := 0
	for _, r := range rowsOf(spans) {
		n := len(r.line().text)
		if c := count(r, long); c == len(r) || c > 0 && 2*c >= len(r) && long(r[0]) && long(r[len(r)-1]) {
			lines, share = lines+1, share+2*n
		} else {
			share -= 3 * n
		}
	}
	return lines, share > 0
}

// paired reports whether nearly all spans of the shorter side stand level with one of the other.
func paired(a, b []span) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return 5*count(a, func(s span) bool {
		return slices.ContainsFunc(b, func(o span) bool { return math.Abs(s.Y1-o.Y1) < 0.3*s.Size })
	}) >= 4*len(a)
}

func split(spans []span, x float64) (left, right []span) {
	for _, s := range spans {
		if s.X0 < x {
			left = append(left, s)
		} else {
			right = append(right, s)
		}
	}
	return left, right
}

func count[S ~[]T, T any](all S, is func(T) bool) (n int) {
	for _, one := range all {
		if is(one) {
			n++
		}
	}
	return n
}
