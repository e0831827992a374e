package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

// workbook saves a workbook whose first sheet is Costs. Its builder returns the errors of its steps.
func workbook(t *testing.T, build func(f *excelize.File) []error, options ...excelize.Options) []byte {
	t.Helper()
	f := excelize.NewFile()
	defer f.Close()
	var out bytes.Buffer
	errs := []error{f.SetSheetName("Sheet1", "Costs")}
	errs = append(errs, build(f)...)
	for _, err := range append(errs, f.Write(&out, options...)) {
		if err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

func row(f *excelize.File, cell string, values ...any) error {
	return f.SetSheetRow("Costs", cell, &values)
}

// rawWorkbook packs the XML within a worksheet element as the sheet Costs.
func rawWorkbook(t testing.TB, sheet string) []byte {
	const kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	return contenttest.Zip(t, map[string]string{
		"_rels/.rels":                `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r" Type="` + kinds + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels": `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="r" Type="` + kinds + `/worksheet" Target="/xl/worksheets/sheet1.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + kinds + `"><sheets><sheet name="Costs" sheetId="1" r:id="r"/></sheets></workbook>`,
		"xl/worksheets/sheet1.xml":   `<worksheet>` + sheet + `</worksheet>`,
	})
}

func TestValuesAreReadAsTheyAreShown(t *testing.T) {
	custom := func(code string) excelize.Style { return excelize.Style{CustomNumFmt: &code} }
	day := time.Date(2024, 3, 1, 14, 30, 0, 0, time.UTC)
	cases := []struct {
		value any
		style excelize.Style
		want  string
	}{
		{0.30000000000000004, excelize.Style{}, "0.3"},
		{4006381333931, excelize.Style{NumFmt: 1}, "4006381333931"},
		{0.125, excelize.Style{NumFmt: 10}, "12.50%"},
		{1234.5, custom(`#,##0.00 "€"`), "1,234.50 €"},
		{7, custom("000"), "007"},
		{day, excelize.Style{NumFmt: 14}, "2024-03-01"},
		{day, excelize.Style{NumFmt: 22}, "2024-03-01 14:30"},
		{day, custom("d mmm yyyy"), "1 Mar 2024"},
		{day, excelize.Style{NumFmt: 31}, "2024年3月1日"},
		{true, excelize.Style{}, "TRUE"},
		{"café\nau lait", excelize.Style{}, "café au lait"},
	}
	d := contenttest.One(t, ReadXLSX, "a.xlsx", workbook(t, func(f *excelize.File) []error {
		errs := []error{row(f, "A1", "Kind", "Value")}
		for i, c := range cases {
			style, err := f.NewStyle(&c.style)
			cell := fmt.Sprint("B", i+2)
			errs = append(errs, err, row(f, fmt.Sprint("A", i+2), fmt.Sprint("k", i), c.value), f.SetCellStyle("Costs", cell, cell, style))
		}
		return errs
	}))
	for i, c := range cases {
		contenttest.At(t, d, fmt.Sprintf("| k%d | %s |", i, c.want), fmt.Sprint("sheet Costs, row ", i+2), "Costs")
	}
}

func TestTitlesMergedCellsAndSeveralTables(t *testing.T) {
	d := contenttest.One(t, ReadXLSX, "a.xlsx", workbook(t, func(f *excelize.File) []error {
		return []error{
			row(f, "B2", "Torques"), f.MergeCell("Costs", "B2", "E2"),
			row(f, "B4", "Size", "Torque", nil, "Max"), f.MergeCell("Costs", "C4", "D4"),
			row(f, "C5", "dry", "oiled"), f.MergeCell("Costs", "B4", "B5"), f.MergeCell("Costs", "E4", "E5"),
			row(f, "B6", "M8", 25, 25, 30), row(f, "C7", 26, 22, 31), f.MergeCell("Costs", "B6", "B7"),
			row(f, "B9", "M10", 49, 40, 55),
			row(f, "B12", "Oils"), row(f, "B13", "Oil", "Litres"), row(f, "B14", "light", 5),
		}
	}))
	contenttest.At(t, d, "| Size | Torque | Torque | Max |\n| Size | dry | oiled | Max |\n| M8 | 25 | 25 | 30 |\n", "sheet Costs, row 4", "Costs", "Torques")
	contenttest.At(t, d, "| M8 | 26 | 22 | 31 |", "sheet Costs, row 7", "Costs", "Torques")
	contenttest.At(t, d, "| M10 |", "sheet Costs, row 9", "Costs", "Torques")
	contenttest.At(t, d, "| Oil | Litres |\n| light | 5 |", "sheet Costs, row 13", "Costs", "Oils")
}

func TestAllThatAWorkbookSaysIsRead(t *testing.T) {
	d := contenttest.One(t, ReadXLSX, "a.xlsx", workbook(t, func(f *excelize.File) []error {
		_, err := f.NewSheet("Rates")
		return []error{
			err, row(f, "A1", "Part", "Price"), row(f, "A2", "M8", 2), f.SetCellValue("Costs", "XFD1048576", "corner"),
			f.SetCellValue("Rates", "A3", "discount"), f.SetSheetVisible("Rates", false),
			f.AddComment("Costs", excelize.Comment{Cell: "B2", Author: "Stores", Text: "Until May"}),
			f.AddShape("Costs", &excelize.Shape{Cell: "D1", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "Draft only"}}}),
			f.AddChartSheet("Chart", &excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: "Costs!$B$2:$B$2"}}}),
			f.SetDocProps(&excelize.DocProperties{Title: "Budget", Modified: "2024-03-01T10:00:00Z"}),
		}
	}))
	contenttest.At(t, d, "corner", "sheet Costs, row 1048576", "Costs")
	contenttest.At(t, d, "discount", "sheet Rates, row 3", "Rates (hidden sheet)")
	contenttest.At(t, d, "Until May", "sheet Costs, cell B2", "Costs")
	contenttest.At(t, d, "Draft only", "sheet Costs, text box", "Costs")
	if d.Title != "Budget" || d.Date.Format(time.DateOnly) != "2024-03-01" {
		t.Errorf("the title is %q and the date %v", d.Title, d.Date)
	}
}

const formulas = `<sheetData><row r="1"><c r="A1"><v>2</v></c><c r="B1"><f>A1*2</f><v>4</v></c><c r="C1" t="str"><f>"ok"</f><v>ok</v></c>` +
	`<c r="D1" t="e"><f>1/0</f><v>#DIV/0!</v></c><c r="E1" t="str"><f>""</f><v></v></c></row>`

func TestFormulasGiveTheirResults(t *testing.T) {
	const want = "| 2 | 4 | ok | #DIV/0! |"
	contenttest.At(t, contenttest.One(t, ReadXLSX, "a.xlsx", rawWorkbook(t, formulas+"</sheetData>")), want, "sheet Costs, row 1", "Costs")
	for rest, cause := range map[string]string{
		`<row r="2"><c r="B2"><f>A1</f><v/></c><c r="C2"><f>A1</f></c></row></sheetData>`: "sheet Costs: the formula in cell B2 (and 1 more) was saved without its result",
		`<row r="2"><c r="B2"><v`: "sheet Costs: it is damaged",
	} {
		r := contenttest.Read(t, ReadXLSX, contenttest.Source("a.xlsx", rawWorkbook(t, formulas+rest)))
		if len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, cause) || len(r.Documents) != 1 || !strings.Contains(r.Documents[0].Text, want) {
			t.Errorf("got %+v, want the first row and %q", r, cause)
		}
	}
}

func TestWorkbooksThatCannotBeRead(t *testing.T) {
	build := func(f *excelize.File) []error { return []error{row(f, "A1", "secret")} }
	whole := workbook(t, build)
	contenttest.Refused(t, ReadXLSX, "locked", workbook(t, build, excelize.Options{Password: "word"}), content.Locked)
	contenttest.Refused(t, ReadXLSX, "cut short", whole[:len(whole)/2], content.Damaged)
	contenttest.Refused(t, ReadXLSX, "text", []byte("a,b\n"), content.Damaged)
	contenttest.Refused(t, ReadXLSX, "another archive", contenttest.Zip(t, map[string]string{"a": "b"}), content.Damaged)
	contenttest.Refused(t, ReadXLSX, "old format", []byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), content.Damaged)

	var huge bytes.Buffer
	w := zip.NewWriter(&huge)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: content.MaxUnpacked + 1}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	contenttest.Refused(t, ReadXLSX, "huge", huge.Bytes(), content.TooLarge)
}

func FuzzSheet(f *testing.F) {
	f.Add(formulas + `<row r="3"><c r="B3" t="inlineStr"><is><t>x</t></is></c></row></sheetData><mergeCells><mergeCell ref="A1:B3"/></mergeCells>`)
	f.Add(`<sheetData><row><c><v>1</v></c></row></sheetData><mergeCell ref="XFD9:A1"/><mergeCell ref="A1:XFD1048576"/>`)
	f.Fuzz(func(t *testing.T, sheet string) {
		contenttest.Read(t, ReadXLSX, contenttest.Source("a.xlsx", rawWorkbook(t, sheet)))
	})
}

func TestHiddenCellsAreMarkedAndStruckOnesLeftOut(t *testing.T) {
	d := contenttest.One(t, ReadXLSX, "a.xlsx", workbook(t, func(f *excelize.File) []error {
		struck, err := f.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
		return []error{
			err, row(f, "A1", "Part", "Cost", "Price"), row(f, "A2", "M8", 1, 2), row(f, "A3", "M10", 3, 4), row(f, "A4", "M12", 5, 6),
			f.SetColVisible("Costs", "B", false), f.SetRowVisible("Costs", 3, false), f.SetCellStyle("Costs", "C4", "C4", struck),
		}
	}))
	contenttest.At(t, d, "| Part | Cost (hidden column) | Price |\n| M8 | 1 | 2 |\n| M10 | 3 | 4 | (hidden row)\n| M12 | 5 |\n", "sheet Costs, row 1", "Costs")
}
