package layout

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// pageNumber matches "7", "- 7 -", "iii", "7-45", "Page 7 of 9" and the like.
	pageNumber = regexp.MustCompile(`^[-–— ]*(?i:page|p\.|seite|página|pagina|第)? ?(\d{1,4}|[ivxl]{1,7}|[\dA-Z]{1,2}-\d{1,3})(?: ?(?:/|of|von|de|sur|di) ?\d{1,4})? ?[页頁]?[-–— ]*$`)
	digits     = regexp.MustCompile(`\d{1,4}`)
)

// An edge is a row at the top or bottom of a page that stands apart from its body.
type edge struct {
	page   *Page
	spans  row
	text   string
	depth  float64 // from the top of the page, or if negative from its bottom
	outer  bool    // it is where no body text would be
	number string  // the page number in it, if any
}

// stripRunning takes out running heads and feet, page numbers and repeated
// watermarks. A page with no label is given the number that is printed on it.
func stripRunning(pages []*Page, body float64) {
	edges := make([][]edge, len(pages))
	marks := map[string]int{}
	for i, p := range pages {
		edges[i] = edgesOf(p, body)
		for _, l := range p.layers {
			if l.slanted {
				marks[l.spans[0].text]++
			}
		}
	}
	for i, p := range pages {
		near := slices.Concat(slices.Concat(edges[max(0, i-4):i]...), slices.Concat(edges[i+1:min(len(pages), i+5)]...))
		for _, e := range edges[i] {
			running, number := e.runs(near, len(pages))
			if !running {
				continue
			}
			if number != "" && (p.Label == "" || p.Label == strconv.Itoa(p.Number)) {
				p.Label = number
			}
			p.layers[0].spans = slices.DeleteFunc(p.layers[0].spans, func(s span) bool { return slices.Contains(e.spans, s) })
		}
		if len(p.layers) > 1 {
			p.layers = slices.DeleteFunc(p.layers, func(l *layer) bool { return l.slanted && marks[l.spans[0].text] > 2 })
		}
	}
}

func edgesOf(p *Page, body float64) (edges []edge) {
	if p.Empty() || p.Number == 0 || p.layers[0].slanted {
		return nil
	}
	l := p.layers[0]
	rows := rowsOf(l.spans)
	for _, top := range []bool{true, false} {
		var found []edge
		for i, r := range rows[:max(0, min(3, len(rows)-1))] {
			line, next := r.line(), rows[i+1].line()
			e := edge{page: p, spans: r, text: line.text, depth: line.Y1 - l.Y0}
			gap := next.Y0 - line.Y1
			if !top {
				e.depth, gap = line.Y0-l.Y1, line.Y0-next.Y1
			}
			share := math.Abs(e.depth) / l.Height()
			if share > 0.2 || line.table != nil || len(r) > 3 || line.Size > 1.25*body {
				break
			}
			e.outer = share < 0.09
			for _, s := range []span{r[0], r[len(r)-1]} {
				if m := pageNumber.FindStringSubmatch(s.text); m != nil && (i == 0 || e.outer) {
					e.number = m[1]
				}
			}
			// A repeated row of cells with no gap under it is the header of a table.
			if found = append(found, e); gap > 1.1*body || e.outer && len(r) == 1 && i == 0 && !r[0].Bold {
				edges, found = append(edges, found...), nil
			}
		}
		slices.Reverse(rows)
	}
	return edges
}

// runs reports whether the row is no part of the body, given those of the pages near it.
func (e edge) runs(near []edge, pages int) (running bool, number string) {
	same := 0
	for _, o := range near {
		step := o.page.Number - e.page.Number
		if math.Abs(o.depth-e.depth) > e.spans[0].Size {
			continue
		}
		if e.number != "" && o.number != "" && value(o.number)-value(e.number) == step && (e.outer || len(e.spans) < 3) {
			return true, e.number
		}
		if o.text == e.text {
			same++
		} else if n := counter(e.text, o.text, step); n != "" && e.outer {
			return true, n
		}
	}
	// With no neighbour to agree, a bare number may as well be a year or a total.
	if e.number != "" && len(e.spans) == 1 && (e.number == e.page.Label || e.number == strconv.Itoa(e.page.Number) ||
		e.outer && same == 0 && len(e.number) < 5 && value(e.number) < 1000) {
		return true, e.number
	}
	return same >= 2 && (e.outer || same >= 3 && !endsSentence(e.text)) || same == 1 && e.outer && pages <= 3, ""
}

// counter returns the number in a that is all that differs from b, if it grows by step.
func counter(a, b string, step int) (number string) {
	if digits.ReplaceAllString(a, "0") != digits.ReplaceAllString(b, "0") {
		return ""
	}
	others := digits.FindAllString(b, -1)
	for i, n := range digits.FindAllString(a, -1) {
		if n != others[i] {
			if number != "" || value(others[i])-value(n) != step {
				return ""
			}
			number = n
		}
	}
	return number
}

// value returns what a page number counts, in Arabic or Roman numerals.
func value(number string) (n int) {
	if n, err := strconv.Atoi(number[strings.LastIndexByte(number, '-')+1:]); err == nil {
		return n
	}
	before := 0
	for _, r := range number {
		v := map[rune]int{'i': 1, 'v': 5, 'x': 10, 'l': 50}[r]
		if n += v; before < v {
			n -= 2 * before
		}
		before = v
	}
	return n
}
