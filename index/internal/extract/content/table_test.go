package content_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

// table builds a document from rows whose cells are parted by commas.
func table(lines ...string) content.Document {
	var b content.Builder
	var rows []content.Row
	for i, line := range lines {
		rows = append(rows, content.Row{Cells: strings.Split(line, ","), N: i + 1})
	}
	b.Table(rows)
	return b.Document("")
}

func TestTableKeepsCellsApart(t *testing.T) {
	d := table(",Size,Dry,,Oiled,Max", "", ",M8,25,,25,30", ",a|b,,,two\nlines,")
	if want := "| Size | Dry | Oiled | Max |\n| M8 | 25 | 25 | 30 |\n| a\\|b |  | two lines |\n\n"; d.Text != want {
		t.Errorf("got %q, want %q", d.Text, want)
	}
	contenttest.At(t, d, "M8", "row 3")
	if d := table("", " , "); d.Text != "" {
		t.Errorf("an empty table gave %q", d.Text)
	}
}

func TestEveryPassageOfATableCarriesItsHeader(t *testing.T) {
	const plain = "| Size | Dry | Oiled |\n"
	for name, c := range map[string]struct {
		top           []string
		header, title string
	}{
		"plain":       {[]string{"Size,Dry,Oiled"}, plain, ""},
		"title":       {[]string{"Torques,,", "Second edition", "", "Size,Dry,Oiled"}, plain, "Torques"},
		"pairs":       {[]string{"Report,Torques", "Exported,2024-03-01", "Size,Dry,Oiled"}, plain, "Report Torques"},
		"units":       {[]string{"Size,Dry,Oiled", ",Nm,Nm"}, plain + "|  | Nm | Nm |\n", ""},
		"sub-columns": {[]string{"Size,Torque,", "Size,Dry,Oiled"}, "| Size | Torque | Torque |\n" + plain, ""},
		"groups":      {[]string{",2023,,2024,", "Size,H1,H2,H1,H2"}, "|  | 2023 | 2023 | 2024 | 2024 |\n| Size | H1 | H2 | H1 | H2 |\n", ""},
		"no figure":   {[]string{"Size,Dry,Oiled", "M3,none,none"}, plain, ""},
	} {
		t.Run(name, func(t *testing.T) {
			lines := c.top
			for i := range 200 {
				lines = append(lines, fmt.Sprintf("P%d,25,25", i))
			}
			d := table(lines...)
			passages, rows := 0, 0
			for _, s := range d.Sections {
				if !s.Table {
					continue
				}
				text := d.Text[s.Start:s.End]
				if passages++; !strings.HasPrefix(text, c.header) || passages > 1 && !strings.HasPrefix(text, c.header+"| P") || len(text) > 600 {
					t.Fatalf("passage %d is:\n%s", passages, text)
				}
				rows += strings.Count(text, "| 25 | 25 |\n")
			}
			if passages < 5 || rows != 200 {
				t.Errorf("%d passages hold %d rows", passages, rows)
			}
			var headings []string
			if c.title != "" {
				headings = []string{c.title}
			}
			for i := range 200 {
				contenttest.At(t, d, fmt.Sprintf("| P%d |", i), fmt.Sprintf("row %d", len(c.top)+i+1), headings...)
			}
		})
	}
}

func TestARowLongerThanAPassageStaysWhole(t *testing.T) {
	long := strings.Repeat("word ", 400) + "end"
	contenttest.At(t, table("Part,Note", "M8,short", "M10,"+long), "| Part | Note |\n| M10 | "+long+" |\n", "row 3")
}

func TestTextAfterATableHasNeitherItsRowsNorItsTitle(t *testing.T) {
	var b content.Builder
	b.Mark(content.Mark{Place: "sheet A"})
	b.Table([]content.Row{{Cells: []string{"Title"}, N: 1}, {Cells: []string{"a", "b"}, N: 2}, {Cells: []string{"1", "2"}, N: 3}})
	b.Paragraph("A note.")
	contenttest.At(t, b.Document(""), "A note", "sheet A")
}
