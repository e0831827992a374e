package figure

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// formatOf returns that of the first of some columns, whose cells are parted by semicolons.
func formatOf(columns ...string) Format {
	samples := make([]Samples, len(columns))
	for i, column := range columns {
		for cell := range strings.SplitSeq(column, ";") {
			samples[i].Add(cell)
		}
	}
	return Formats(samples, false)[0]
}

func TestACellIsReadAsItsColumnIsWritten(t *testing.T) {
	for column, want := range map[string]string{
		"(1,234);56": "-1234", "1.234,56;7,5": "1234.56", "1.234;7,5": "1234", "1.234;7.5": "1.234", "1,234;7,5": "1.234", "12%": "12", "1.25E+03": "1250", "3万;1.5亿": "30000",
		"$ (4.5)": "-4.5", "−7": "-7", "1'250.50": "1250.5", "12,34,567": "1.234567e+06", "１２": "12", "5;—;n/a": "5", "¥1,200元": "1200",
		"03/04/2026;25/04/2026": "2026-04-03", "03/04/2026;04/25/2026": "2026-03-04", "3.4.2026": "2026-04-03", "2026年4月3日": "2026-04-03", "April 3, 2026": "2026-04-03",
		"00417": "text", "25 Nm": "text", "1,2,3": "text", "31/02/2026": "text", "4111111111111111": "text",
		"03/04/2026;05/06/2026": "03/04/2026 may have its day or its month first",
		"25/04/2026;04/25/2026": "25/04/2026 has its day first, and 04/25/2026 its month",
		"1.5;2,5":               "1.5 has a decimal point, and 2,5 a decimal comma",
		"1.250;3.400":           "the mark in 1.250 may part decimals or thousands",
	} {
		f, got := formatOf(column), "text"
		cell, _, _ := strings.Cut(column, ";")
		if n, ok := f.Number(cell); ok {
			got = fmt.Sprint(n.Value)
		} else if day, ok := f.Date(cell); ok {
			got = day.Format(time.DateOnly)
		} else if f.Ambiguous != "" {
			got = f.Ambiguous
		}
		if got != want {
			t.Errorf("the first of %s is %s, want %s", column, got, want)
		}
	}
	if n, _ := formatOf("1.250;3.400", "7,5").Number("1.250"); n.Value != 1250 {
		t.Errorf("beside decimal commas, 1.250 is %v", n.Value)
	}
}

func TestScaleIn(t *testing.T) {
	for s, want := range map[string]float64{
		"(In thousands, except per share data)": 1e3, "$ in millions": 1e6, "Sales (€m)": 1e6, "£'000": 1e3, "单位：万元": 1e4, "收入（亿元）": 1e8,
		"It cost $5 million.": 0, "(about 5 million)": 0, "预算38万元": 0, "Length (m)": 0,
	} {
		if got, _ := ScaleIn(s); got != want {
			t.Errorf("%q gives %v, want %v", s, got, want)
		}
	}
}

func TestAnyAmountIsReadBackInAnyStyle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		cents, marks := random.Int64N(1e12)>>random.IntN(40), []string{",.", ".,", " ,", "'."}[random.IntN(4)]
		cell := fmt.Sprint(cents / 100)
		for i := len(cell) - 3; i > 0; i -= 3 {
			cell = cell[:i] + marks[:1] + cell[i:]
		}
		if cell += fmt.Sprintf("%s%02d", marks[1:], cents%100); random.IntN(2) == 0 {
			cell, cents = "("+cell+")", -cents
		}
		if n, ok := formatOf(cell).Number(cell); !ok || n.Value != float64(cents)/100 {
			t.Fatalf("%s is %v", cell, n.Value)
		}
	}
}

func FuzzACellHasAValueOfItsColumnsType(f *testing.F) {
	for _, seed := range []string{"(1,234.5)", "3万", "03/14/2026", "4 May 21", "．５", "1 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		var s Samples
		s.Add(cell)
		format := Formats([]Samples{s}, false)[0]
		_, number := format.Number(cell)
		_, date := format.Date(cell)
		if ScaleIn(cell); format.Type == "number" && !number || format.Type == "date" && !date {
			t.Errorf("%q is no %s", cell, format.Type)
		}
	})
}
