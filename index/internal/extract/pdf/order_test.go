package pdf

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

var columns = [][]string{
	{"The pump must be drained before", "the first frost, and its inlet must", "be kept open until the spring."},
	{"The heater may be left running all", "through the winter if the tank is", "full and the vent is kept clear."},
	{"The fan needs no care at all, but", "its filter has to be washed once", "in every three months of work."},
}

func TestColumnsStayWhole(t *testing.T) {
	turns := map[string][2]string{
		"upright":          {},
		"shown turned":     {"/Rotate 90", ""},
		"drawn turned":     {"/Rotate 90", "0 .7 -.7 0 600 0 cm"},
		"drawn other way":  {"", "0 -.7 .7 0 0 792 cm"},
		"drawn head first": {"/Rotate 180", "-1 0 0 -1 612 792 cm"},
	}
	for name, turn := range turns {
		for n := 2; n <= 3; n++ {
			for _, byLine := range []bool{true, false} {
				t.Run(fmt.Sprint(name, n, byLine), func(t *testing.T) {
					p := blank().Raw("%s", turn[1]).Text(50, 150, "This line above the columns is so long that it runs right across the gaps between all of them.")
					p.Entries = turn[0]
					want := "This line above the columns is so long that it runs right across the gaps between all of them."
					for i := range 3 * n {
						column, line := i/3, i%3
						if byLine {
							column, line = i%n, i/n
						}
						p.Text(50+170*float64(column), 180+pdftest.Leading*float64(line), columns[column][line])
					}
					for _, lines := range columns[:n] {
						want += "\n\n" + strings.Join(lines, " ")
					}
					wantText(t, one(t, pdftest.Of(p)), want)
				})
			}
		}
	}
}

func TestChineseAndJapanese(t *testing.T) {
	lines := []string{"凍結の前にはポンプの水を必ず抜い", "てください。春まで弁は開けたまま", "にします。"}
	across, down := blank(), blank()
	for i, line := range lines {
		across.Text(72, 100+15*float64(i), line)
		down.Vertical(500-15*float64(i), 100, line)
	}
	wantText(t, one(t, pdftest.Of(across)), strings.Join(lines, ""))
	wantText(t, one(t, pdftest.Of(down)), strings.Join(lines, ""))
}

func TestLinesJoin(t *testing.T) {
	wantText(t, one(t, pdftest.Text("A self-locking nut is of all-metal con-\nstruction, and holds as any other self-\nlocking nut does, as was found in ERR-\n0417 and later.\n\nThe next paragraph.")),
		"A self-locking nut is of all-metal construction, and holds as any other self-locking nut does, as was found in ERR-0417 and later.\n\nThe next paragraph.")
}

func TestARaisedDigitStaysApart(t *testing.T) {
	wantText(t, one(t, pdftest.Of(blank().Raw("BT/F 10 Tf 72 700 Td(It costs 750)Tj/F 6 Tf 4 Ts(1)Tj ET"))), "It costs 750^1")
}

func TestStepsKeepTheirLines(t *testing.T) {
	first := blank().Lines(72, 100, 80, "WARNING: Switch off the power.\n1. Close the inlet valve, and wait until the gauge on the side of the pump shows no pressure.\n2. Undo the cover.")
	second := blank().Text(72, 100, "3.").Text(95, 100, "Lift out the seal.").Text(95, 113, "•").Text(110, 113, "Keep the spring.")
	d := one(t, pdftest.Of(first, second))
	wantText(t, d, "WARNING: Switch off the power.\n\n1. Close the inlet valve, and wait until the gauge on the side of the pump shows no pressure.\n2. Undo the cover.\n3. Lift out the seal.\n- Keep the spring.")
	contenttest.At(t, d, "3. Lift", "page 2")
}

func TestRunningHeadsGoAndParagraphsCrossPages(t *testing.T) {
	for name, foot := range map[string]string{"bare": "%d", "counted": "Page %d of 20", "in a line": "Issue 4, sheet %d, March"} {
		t.Run(name, func(t *testing.T) {
			var pages []*pdftest.Page
			for i, text := range []string{
				"The seal must be replaced whenever the pump has been run\ndry, because the heat of the shaft will then have dam-",
				"aged its lip.\n\nOrder two.",
				"Keep one.",
			} {
				pages = append(pages, blank().Text(72, 40, "Pump manual").Lines(72, 100, 80, text).Text(280, 760, fmt.Sprintf(foot, i+11)))
			}
			d := one(t, pdftest.Of(pages...))
			wantText(t, d, "The seal must be replaced whenever the pump has been run dry, because the heat of the shaft will then have damaged its lip.\n\nOrder two.\n\nKeep one.")
			contenttest.At(t, d, "The seal", "page 1 (printed 11)")
			contenttest.At(t, d, "its lip", "page 2 (printed 12)")
		})
	}
}

func TestLinesThatOnlyLookLikeRunningHeadsStay(t *testing.T) {
	var pages []*pdftest.Page
	for _, total := range []string{"25", "30", "80"} {
		pages = append(pages, blank().Text(72, 100, "An invoice.").Text(72, 760, "Total "+total))
	}
	contenttest.At(t, one(t, pdftest.Of(pages...)), "Total 30", "page 2")
}

func TestHeadings(t *testing.T) {
	const body = "This is the text that stands under it, in the common size of type."
	d := one(t, pdftest.Of(blank().Bold(72, 100, 18, "Care").Text(72, 125, body).
		Bold(72, 155, 10, "Seals").Text(72, 170, "Oil them yearly.").
		Bold(72, 200, 10, "WARNING").Text(72, 215, "Oil burns.").
		Bold(72, 250, 18, "Faults").Text(72, 275, "It may leak.")))
	contenttest.At(t, d, "Oil them", "page 1", "Care", "Seals")
	contenttest.At(t, d, "WARNING", "page 1", "Care", "Seals")
	contenttest.At(t, d, "leak", "page 1", "Faults")

	d = one(t, pdftest.File{
		Pages:   []*pdftest.Page{blank().Lines(72, 100, 80, "1 Care\n\n"+body+"\n\nSeals\n\nOil them yearly.")},
		Catalog: "/Outlines<</First 7 0 R>>",
		// The second bookmark is its own successor.
		Objects: []string{"<</Title(Care)/Dest[9 0 R/Fit]/First 8 0 R>>", "<</Title(Seals)/A<</S/GoTo/D[9 0 R/Fit]>>/Next 8 0 R>>"},
	}.Bytes())
	contenttest.At(t, d, "Oil them", "page 1", "1 Care", "Seals")
}
