package structure

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestTheClauseAtAPlace(t *testing.T) {
	// X marks the place.
	for text, want := range map[string]string{
		"4.1 Rent is due.\n4.2 Late Rent. It costs X.\n4.3 None.":                                 "clause 4.2",
		"4.2 The tenant must:\n(a) pay;\n(b) clean X; and\n(c) leave.":                            "clause 4.2(b)",
		"4.2 The tenant must:\n(a) pay:\n(i) rent;\n(ii) X;\n(b) clean.":                          "clause 4.2(a)(ii)",
		"4.2 Duties:\n(a) a;\n(b) b;\n(c) c;\n(d) d;\n(e) e;\n(f) f;\n(g) g;\n(h) h;\n(i) pay X.": "clause 4.2(i)",
		"4.2 The tenant must:\n(a) pay;\n(b) clean.\n\nOr else X.":                                "clause 4.2",
		"ARTICLE IV\n\nSection 4.1. Term. It is X.":                                               "Section 4.1",
		"1.1 Rent is due.\n\nSchedule B\n\n1.1 Keys: X":                                           "Schedule B, clause 1.1",
		"第一条 租金\n每月支付。\n第十二条 押金\n（一）退还；\n（二）扣除X。":                                                 "第十二条(二)",
		"I - RENT\n\n1.1 It is due.\n\nII - KEYS\n\nThey are X.":                                  "clause II",
		"9.1 It ends.\n\nIN WITNESS WHEREOF X":                                                    "",
		"Section 4 of the Act says X.":                                                            "",
		"The rent of the whole of the first floor has risen since then by\n9.2 Percent, says X.":  "",
		"3.5万元用于X。":                         "",
		"Do this:\n1. Open it.\n2. Shut X.": "",
	} {
		if got, _ := Find(text, nil).At(Clause, strings.LastIndex(text, "X")); got.Name != want {
			t.Errorf("%q: got %q, want %q", text, got.Name, want)
		}
	}
}

func TestItemsAndWarnings(t *testing.T) {
	const text = "Start so:\n1. Open the\nvalve.\n2. Wait.\n\nWARNING\n\nIt is hot.\n\nA note of thanks.\n\n注意：勿空转。\n"
	var got []string
	for _, b := range Find(text, nil) {
		got = append(got, string(b.Kind)+" "+text[b.Start:b.End])
	}
	if want := []string{"item 1. Open the\nvalve.", "item 2. Wait.", "warning WARNING\n\nIt is hot.", "warning 注意：勿空转。"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if found := Find(text, Blocks{{Kind: Code, End: len(text)}}); len(found) != 1 {
		t.Errorf("code has %+v", found)
	}
}

func TestACellKnowsItsHeadersValueAndScale(t *testing.T) {
	const text = "In thousands, except per share data:\n\n| Item | 2025 |\n| Rent | (1,234) |\n| Margin | 12% |\n| Profit per share | 0.50 |\n| Total | 90 |\n"
	rows := Find(text, nil).Rows(text, 0)
	for i, want := range [][2]float64{{-1234, 1e3}, {12, 1}, {0.5, 1}, {90, 1e3}} {
		if c := rows[i].Cell(1); *c.Number != want[0] || c.Scale != want[1] || c.Column != "2025" || c.Row != rows[i].Cells[0] || rows[i].Total != (i == 3) {
			t.Errorf("row %d has %+v, worth %v", i, c, *c.Number)
		}
	}
}

func FuzzBlocksLieInTheirTextInOrder(f *testing.F) {
	pieces := strings.Split("1. A;(a) b;(i) c;(ii) d;1.1 Term. E;Article 2;第三条 甲;一、乙;Schedule A;;;| a | 1 |;|;|---|;- f;NOTE: g;A. H;§ 3 I", ";")
	for seed := range uint64(200) {
		random, text := rand.New(rand.NewPCG(seed, 1)), ""
		for range 30 {
			text += pieces[random.IntN(len(pieces))] + "\n"
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		blocks := Find(text, nil)
		for i, b := range blocks {
			if b.Start < 0 || b.End <= b.Start || b.End > len(text) || i > 0 && b.Start < blocks[i-1].Start {
				t.Fatalf("%q has %+v", text, b)
			}
		}
		for _, row := range blocks.Rows(text, 0) {
			for i, cell := range row.Cells {
				if got := row.Cell(i).Text; got != cell {
					t.Errorf("the cell %q is %q", cell, got)
				}
			}
		}
	})
}
