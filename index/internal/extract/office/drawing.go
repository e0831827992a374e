package office

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// graphic reads a picture, a chart or a SmartArt diagram, in a document or on a slide.
func (f *file) graphic(p part, n *node, area float64, place string) (blocks []block) {
	switch n.name {
	case "blip", "imagedata":
		if id := cmp.Or(n.attr("r:embed"), n.attr("r:id"), n.attr("r:link")); id != "" {
			return []block{{kind: picture, part: p.byID[id], area: area}}
		}
	case "chart":
		return f.chart(f.optional(p.byID[n.attr("r:id")], place))
	case "relIds":
		for _, point := range f.optional(p.byID[n.attr("r:dm")], place).all("pt") {
			if text := drawnText(point); text != "" {
				blocks = append(blocks, block{kind: item, marker: bullet, text: text})
			}
		}
	}
	return blocks
}

// objectOf returns a file that another program embedded. Equations of the old editor are left out.
func objectOf(p part, n *node, program string) []block {
	if strings.HasPrefix(program, "Equation.") {
		return nil
	}
	return []block{{kind: embedded, part: p.byID[n.attr("r:id")]}}
}

// chart returns a chart's titles, and the values that were saved with it as a table with a column for each series.
func (f *file) chart(root *node) (blocks []block) {
	for _, t := range root.all("title") {
		blocks = append(blocks, block{text: cmp.Or(drawnText(t), t.find("v").text())})
	}
	all := root.all("ser")
	if len(all) == 0 {
		return blocks
	}
	header, rows := make([]cell, len(all)+1), map[int][]cell{}
	put := func(data *node, column int) {
		for _, point := range cmp.Or(data.find("lvl"), data).all("pt") {
			i := point.number("idx", 0)
			if rows[i] == nil {
				if !f.spend(len(header) * 4 * cellCost) {
					return
				}
				rows[i] = make([]cell, len(header))
			}
			rows[i][column] = textCell(chartValue(point.child("v").text(), data.find("formatCode").text()))
		}
	}
	header[0] = textCell("Category")
	for i, series := range all {
		header[i+1] = textCell(cmp.Or(series.child("tx").find("v").text(), "Series "+strconv.Itoa(i+1)))
		put(cmp.Or(series.child("cat"), series.child("xVal")), 0)
		put(cmp.Or(series.child("val"), series.child("yVal")), i+1)
	}
	grid := [][]cell{header}
	for _, i := range slices.Sorted(maps.Keys(rows)) {
		grid = append(grid, rows[i])
	}
	return append(blocks, f.tableOf(grid)...)
}

func textCell(text string) cell { return cell{blocks: []block{{text: text}}} }

// drawnText returns the paragraphs within a DrawingML element, as one line.
func drawnText(n *node) string {
	var lines []string
	for _, p := range n.all("p") {
		lines = append(lines, drawnLine(p))
	}
	return strings.TrimSpace(strings.Join(lines, " "))
}

func drawnLine(p *node) string {
	var s strings.Builder
	for _, n := range p.all("r", "fld", "br", "oMath") {
		text, properties := n.child("t").text(), n.child("rPr")
		switch baseline := properties.attr("baseline"); {
		case strings.HasSuffix(properties.attr("strike"), "Strike") && properties.attr("strike") != "noStrike":
			continue
		case n.name == "br":
			text = "\n"
		case n.name == "oMath":
			text = formula(n)
		case strings.Trim(baseline, "0%") != "" && baseline[0] != '-':
			text = raised(text)
		}
		s.WriteString(content.Symbols(properties.child("latin").attr("typeface"), text))
	}
	return s.String()
}
