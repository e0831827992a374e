package pdf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

func grid(p *pdftest.Page, xs, ys []float64) *pdftest.Page {
	for _, x := range xs {
		p.Rule(x, ys[0], x, ys[len(ys)-1])
	}
	for _, y := range ys {
		p.Rule(xs[0], y, xs[len(xs)-1], y)
	}
	return p
}

func TestRowsStayWhole(t *testing.T) {
	for _, ruled := range []bool{false, true} {
		p := blank().Text(72, 100, "Tighten each bolt to the torque in this table.").
			Row(72, 135, 80, "Bolt", "Dry", "Oiled", "Most", "Note").
			Row(72, 155, 80, "M8", "25", "25", "30", "Use a new washer").Text(392, 167, "every time").
			Row(72, 185, 80, "M10", "", "50", "50", "None").
			Text(72, 220, "Then check them all again, in the same order.")
		if ruled {
			grid(p, []float64{70, 150, 230, 310, 390, 500}, []float64{122, 142, 172, 192})
		}
		wantText(t, one(t, pdftest.Of(p)), `Tighten each bolt to the torque in this table.

| Bolt | Dry | Oiled | Most | Note |
| M8 | 25 | 25 | 30 | Use a new washer every time |
| M10 |  | 50 | 50 | None |

Then check them all again, in the same order.`)
	}
}

func TestMergedCellsAndTitleRow(t *testing.T) {
	p := grid(blank(), []float64{70, 310}, []float64{100, 120, 140, 180}).Rule(150, 120, 150, 180).Rule(230, 120, 230, 180).Rule(150, 160, 310, 160).
		Text(140, 113, "Torque by grade").Row(72, 133, 80, "Bolt", "Grade", "Nm").
		Text(72, 163, "M8").Row(152, 153, 80, "8.8", "25").Row(152, 173, 80, "10.9", "35")
	contenttest.At(t, one(t, pdftest.Of(p)), "| Bolt | Grade | Nm |\n| M8 | 8.8 | 25 |\n| M8 | 10.9 | 35 |", "page 1", "Torque by grade")
}

func TestCellsOfProseAreNotColumns(t *testing.T) {
	p := blank().Row(72, 100, 220, "Problem", "Remedy")
	for i := range 4 {
		y := 120 + 32*float64(i)
		p.Lines(72, y, 36, fmt.Sprintf("Pump %d does not start when its switch is pressed twice in a row", i))
		p.Lines(292, y, 36, fmt.Sprintf("Replace fuse %d with another one of the same rating and try again", i))
	}
	contenttest.At(t, one(t, pdftest.Of(p)), "| Pump 2 does not start when its switch is pressed twice in a row | Replace fuse 2 with another one of the same rating and try again |", "page 1")
}

func TestALongTableKeepsItsHeader(t *testing.T) {
	for _, c := range []struct{ ruled, repeated bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		var pages []*pdftest.Page
		for page := range 4 {
			p, ys := blank(), []float64{40}
			for i := range 40 {
				if y := 50 + 15*float64(i); i == 0 && (page == 0 || c.repeated) {
					p.Row(72, y, 80, "Bolt", "Dry", "Oiled")
				} else {
					p.Row(72, y, 80, fmt.Sprint("M", 40*page+i), "25", "25")
				}
				ys = append(ys, 55+15*float64(i))
			}
			if pages = append(pages, p); c.ruled {
				grid(p, []float64{70, 150, 230, 310}, ys)
			}
		}
		d := one(t, pdftest.Of(pages...))
		contenttest.At(t, d, "| M159 | 25 | 25 |", "page 4")
		contenttest.At(t, d, "| M41 | 25 | 25 |", "page 2")
		for _, s := range d.Sections {
			if text := d.Text[s.Start:s.End]; !s.Table || strings.LastIndex(text, "| Bolt | Dry | Oiled |\n") != 0 {
				t.Fatalf("%+v: a passage has not just one header:\n%s", c, text)
			}
		}
	}
}

func TestANewTableOnTheNextPageKeepsItsOwnHeader(t *testing.T) {
	table := func(cells ...string) *pdftest.Page {
		return blank().Row(72, 100, 80, cells...).Row(72, 115, 80, "M8", "25", "25").Row(72, 130, 80, "M10", "50", "50")
	}
	if d := one(t, pdftest.Of(table("Bolt", "Dry", "Oiled"), table("Bolt", "Stock", "Price"))); strings.Count(d.Text, "Dry") != 1 {
		t.Errorf("got\n%s", d.Text)
	}
}
