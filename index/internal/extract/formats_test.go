package extract

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

func readAll(t testing.TB, job Job) content.Result {
	return contenttest.Read(t, func(context.Context, content.Source) content.Result { return read(t.Context(), job, func(int, int) {}) }, content.Source{})
}

func document(t *testing.T, name string, data []byte) content.Document {
	t.Helper()
	r := readAll(t, Job{Name: name, Data: data})
	if len(r.Documents) != 1 || len(r.Problems) > 0 {
		t.Fatalf("%s gave %+v", name, r)
	}
	return r.Documents[0]
}

func TestOneTableReadsAlikeInEveryFormat(t *testing.T) {
	page := new(pdftest.Page).Bold(72, 80, 10, "Accounts").Text(72, 95, "(In thousands)").Text(325, 115, "Year ended May 31").Row(300, 130, 90, "2025", "2024")
	for i, row := range [][]string{{"Sales", "1,500", "1,200"}, {"Refunds", "(234)", "(100)"}, {"Total", "1,266", "1,100"}} {
		y := 145 + 15*float64(i)
		page.Text(72, y, row[0]).Row(275, y, 90, "$", "$").Row(300, y, 90, row[1:]...)
	}
	for name, data := range map[string]string{
		"a.pdf": string(pdftest.Of(page)),
		"a.csv": "Accounts\n(In thousands)\n,Year ended May 31,\n,2025,2024\nSales,\"1,500\",\"1,200\"\nRefunds,(234),(100)\nTotal,\"1,266\",\"1,100\"\n",
		"a.md":  "Accounts\n\n(In thousands)\n\n| | Year ended May 31 2025 | Year ended May 31 2024 |\n|-|-|-|\n| Sales | 1,500 | 1,200 |\n| Refunds | (234) | (100) |\n| Total | 1,266 | 1,100 |\n",
		"a.html": "<p>Accounts<p>(In thousands)<table><tr><td><th colspan=5>Year ended May 31<tr><td><th colspan=2>2025<th colspan=3>2024<tr><td>Sales<td>$<td>1,500<td>$<td>1,200<td>" +
			"<tr><td>Refunds<td><td>(234)<td><td>(100<td>)<tr><td>Total<td>$<td>1,266<td>$<td>1,100</table>",
	} {
		d := document(t, name, []byte(data))
		rows := d.Blocks.Rows(d.Text, 0)
		if len(rows) != 3 || len(rows[1].Cells) != 3 {
			t.Errorf("%s is\n%s", name, d.Text)
			continue
		}
		if c := rows[1].Cell(2); c.Number == nil || *c.Number != -100 || c.Scale != 1e3 || c.Row != "Refunds" || c.Column != "Year ended May 31 2024" || !rows[2].Total || rows[1].Table.Title != "Accounts" {
			t.Errorf("%s has %+v in %+v of\n%s", name, c, rows[1].Table, d.Text)
		}
		if place, _ := d.Cite(rows[1].Start, rows[1].End); place != map[string]string{"a.pdf": "page 1, row “Refunds”", "a.csv": "row 6", "a.md": "line 8", "a.html": "under “Accounts (In thousands)”, row “Refunds”"}[name] {
			t.Errorf("%s cites %s", name, place)
		}
	}
}

func TestALongStatementKeepsItsHeaderAndScale(t *testing.T) {
	page, y := new(pdftest.Page).Text(72, 100, "(In millions)").Row(330, 100, 130, "2025", "2024"), 100.0
	for row := range strings.SplitSeq("Stock;1,500;1,200|Debt;2,300;2,100|Pledges|Equity|Owners:|Shares:|Allowed|Issued;1,400;1,300|Paid per share:|On each share that was held for the whole of the year;0.50;0.40|Kept;9,000;8,000", "|") {
		y += 13
		cells := strings.Split(row, ";")
		page.Text(72, y, cells[0]).Row(380, y, 130, cells[1:]...)
	}
	d, got := document(t, "a.pdf", pdftest.Of(page)), ""
	for _, row := range d.Blocks.Rows(d.Text, 0) {
		if len(row.Cells) > 1 {
			c := row.Cell(1)
			got += fmt.Sprintf("%s %g, ", c.Column, *c.Number*c.Scale)
		}
	}
	if got != "2025 1.5e+09, 2025 2.3e+09, 2025 1.4e+09, 2025 0.5, 2025 9e+09, " {
		t.Errorf("got %s of\n%s", got, d.Text)
	}
}

func TestWhatDoesNotStandIsNoEvidence(t *testing.T) {
	const word = `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body><w:p><w:r><w:t xml:space="preserve">Pay in </w:t></w:r>` +
		`<w:r><w:rPr><w:strike/></w:rPr><w:t xml:space="preserve">sixty </w:t></w:r><w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>ten days.</w:t></w:r></w:p></w:body></w:document>`
	const mail = "From a@example.org Mon May  4 10:00:00 2026\nSubject: Terms\n%s\n\n%s\n\n"
	plain := func() *pdftest.Page { return new(pdftest.Page).Text(72, 100, "Pay in ten days.") }
	struck := func() *pdftest.Page {
		return new(pdftest.Page).Text(72, 100, "Pay in").Text(103, 100, "sixty").Text(127, 100, "ten days.")
	}
	annotated := struck()
	annotated.Entries = "/Annots[<</Type/Annot/Subtype/StrikeOut/Rect[102 689 125 701]/QuadPoints[102 701 125 701 102 689 125 689]>>]"
	for name, data := range map[string]string{
		"a.md":          "Pay in ~~sixty~~ ten days.",
		"a.html":        `<p>Pay in <s>sixty</s> <span style="text-decoration: line-through">sixty</span> ten days.`,
		"a.docx":        string(contenttest.Zip(t, map[string]string{"word/document.xml": word})),
		"drawn.pdf":     string(pdftest.Of(struck().Rule(103, 97, 124, 97))),
		"annotated.pdf": string(pdftest.Of(annotated)),
		"marked.pdf":    string(pdftest.Of(plain().Raw("0.8 g BT/F 60 Tf 0.7 0.7 -0.7 0.7 150 300 Tm(sixty)Tj ET"))),
		"Inbox":         fmt.Sprintf(mail+mail, "X-Mozilla-Status: 0009", "Pay in sixty days.", "X-Mozilla-Status: 0001", "Pay in ten days."),
	} {
		if d := document(t, name, []byte(data)); strings.Contains(d.Text, "sixty") || !strings.Contains(content.OneLine(contenttest.Evidence(d)), "Pay in ten days.") {
			t.Errorf("%s is %q", name, d.Text)
		}
	}
	if d := document(t, "underlined.pdf", pdftest.Of(struck().Rule(103, 102, 124, 102))); !strings.Contains(d.Text, "sixty") {
		t.Errorf("an underlined word is gone from %q", d.Text)
	}
}

func TestLineNumbersAreNoPartOfASentence(t *testing.T) {
	page, lines := new(pdftest.Page), []string{"The witness said that the pump had been running for", "about nine hours when she first saw water on the floor", "of the shed, and that she then shut the main valve and", "went to the house in order to call the firm that had", "serviced it in the spring of the year before that one."}
	for i, line := range lines {
		page.Text(40, 100+13*float64(i), fmt.Sprint(i+1)).Text(72, 100+13*float64(i), line)
	}
	if got := content.OneLine(document(t, "a.pdf", pdftest.Of(page)).Text); got != strings.Join(lines, " ") {
		t.Errorf("got %q", got)
	}
}

func TestATickedBoxDiffersFromAnEmptyOne(t *testing.T) {
	page := new(pdftest.Page).Text(90, 100, "Pets").Text(90, 120, "Smoking").Raw("72 691 9 9 re S 72 671 9 9 re S 73 692 m 80 699 l S 73 699 m 80 692 l S")
	for name, data := range map[string]string{"a.pdf": string(pdftest.Of(page)), "a.html": "<p><input type=checkbox checked> Pets<p><input type=checkbox> Smoking"} {
		if got := content.OneLine(strings.ReplaceAll(document(t, name, []byte(data)).Text, "☑", "☒")); got != "☒ Pets ☐ Smoking" {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func TestPlacesInNotebooksSubtitlesAndSavedPages(t *testing.T) {
	for name, c := range map[string][2]string{
		"a.ipynb": {`{"cells": [{"cell_type": "code", "source": ["a = 1\n", "plot(a)"], "outputs": [{"data": {"image/png": "noise", "text/plain": ["<Figure noise>"]}}, {"text": ["It leaks.\n"]}]}]}`, "cell 1, output"},
		"a.srt":   {"1\r\n00:00:01,000 --> 00:00:02,000\r\nWell.\r\n\r\n2\r\n00:01:05,000 --> 00:01:07,000\r\n<font color=noise>It</font> leaks.\r\n", "at 00:01:05"},
		"a.vtt":   {"WEBVTT\n\nNOTE noise\n\nnoise\n01:05.000 --> 01:07.000 align:noise\n<c.noise>It</c> leaks.\n", "at 00:01:05"},
		"a.ass":   {"[Events]\nDialogue: 0,0:01:05.00,0:01:07.00,noise,,0,0,0,,{\\noise}It\\Nleaks.\n", "at 00:01:05"},
		"a.mht": {"Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p class=3Dnoise>It le=\naks.\n" +
			"--b\nContent-Type: text/css\n\np { noise }\n--b--\n", "paragraph 1"},
	} {
		d := document(t, name, []byte(c[0]))
		if contenttest.At(t, d, "It leaks.", c[1]); strings.Contains(d.Text, "noise") {
			t.Errorf("%s is %q", name, d.Text)
		}
	}
}

func TestAnArchivesMembersAreDocumentsAndABadOneCostsOnlyItself(t *testing.T) {
	inner := contenttest.Zip(t, map[string]string{"b.pdf": string(pdftest.Text("Intro", "Oil it."))})
	data := contenttest.Zip(t, map[string]string{"../a.txt": "One\nTwo", "bad.docx": "cut", "c.exe": "", "old.zip": string(inner), "__MACOSX/._a.txt": "noise", "\xba\xcf\xcd\xac.txt": "Three"})
	r := readAll(t, Job{Name: "a.zip", Data: data, Encoding: "gbk"})
	if len(r.Documents) != 3 || len(r.Problems) != 2 || !strings.HasPrefix(r.Problems[0].Cause, "bad.docx: ") {
		t.Fatalf("got %+v", r)
	}
	contenttest.At(t, r.Documents[0], "Two", "../a.txt, line 2")
	contenttest.At(t, r.Documents[1], "Oil it", "old.zip, b.pdf, page 2")
	contenttest.At(t, r.Documents[2], "Three", "合同.txt, line 1")
	if r = readAll(t, Job{Name: "a.zip", Data: data}); len(r.Documents) != 3 || !strings.Contains(r.Problems[2].Remedy, "--encoding") {
		t.Errorf("a name in no known encoding gave %+v", r)
	}
}

func TestAnArchivePastALimitIsNamed(t *testing.T) {
	deep, many := []byte("pump"), map[string]string{}
	for i := range content.MaxNesting + 1 {
		deep = contenttest.Zip(t, map[string]string{[]string{"a.txt", "a.zip"}[min(i, 1)]: string(deep)})
	}
	for i := range 10_001 {
		many[fmt.Sprint(i, ".txt")] = ""
	}
	var huge bytes.Buffer
	w := zip.NewWriter(&huge)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "a.mbox", UncompressedSize64: 1 << 40}); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	for name, data := range map[string][]byte{"deep": deep, "many": contenttest.Zip(t, many), "huge": huge.Bytes()} {
		if r := readAll(t, Job{Name: "a.zip", Data: data}); len(r.Documents) > 0 || len(r.Problems) != 1 || r.Problems[0].Reason != content.TooLarge {
			t.Errorf("%s gave %+v", name, r)
		}
	}
}

// FuzzTextFormats reads the same bytes as each format that is parsed here, with its structure.
func FuzzTextFormats(f *testing.F) {
	f.Add([]byte("# A\n\n1.1 B\n(a) c\n\n| d | 2 |\n|-|-|\n| e | ~~3~~ |\n"))
	f.Add([]byte("1\n00:00:01,000 --> 00:00:02,000\n<v A>b\n"))
	f.Add([]byte(`{"cells": [{"cell_type": "markdown", "source": "# a"}, {"outputs": [{"data": {"text/html": "<table><tr><td>1"}}]}]}`))
	f.Add([]byte("Subject: a\nContent-Type: text/html\n\n<p>On 4 May, b wrote:<blockquote><table><tr><td colspan=2>c<tr><td>1<td>2</table></blockquote>"))
	f.Add(contenttest.Zip(f, map[string]string{"a.csv": ",a,\nb,1,2"}))
	f.Fuzz(func(t *testing.T, data []byte) {
		for ext := range strings.FieldsSeq("txt md csv html srt ipynb eml mht zip") {
			for _, d := range readAll(t, Job{Name: "a." + ext, Data: data}).Documents {
				for _, row := range d.Blocks.Rows(d.Text, 0) {
					if place, _ := d.Cite(row.Start, row.End); place == "" {
						t.Errorf("as %s, %q has no place", ext, row.Cells)
					}
				}
			}
		}
	})
}
