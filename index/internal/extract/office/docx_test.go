package office

import (
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func fieldMark(kind string) string { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }

func TestParagraphsReadAsShownWithChangesAccepted(t *testing.T) {
	begin, separate, end := fieldMark("begin"), fieldMark("separate"), fieldMark("end")
	code := "<w:r><w:instrText>IF</w:instrText></w:r>"
	box := "<w:txbxContent>" + para("boxed") + "</w:txbxContent>"
	for name, c := range map[string][2]string{
		"deleted and inserted":  {run("Pay in ") + "<w:del><w:r><w:delText>30 days</w:delText><w:tab/></w:r></w:del><w:ins>" + run("45 days") + "</w:ins>", "Pay in 45 days"},
		"inserted then deleted": {run("a") + "<w:ins><w:del>" + run("b") + "</w:del></w:ins>", "a"},
		"moved":                 {"<w:moveFrom>" + run("b") + "</w:moveFrom>" + run("a") + "<w:moveTo>" + run("b") + "</w:moveTo>", "ab"},
		"joined":                {"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("one ") + "</w:p><w:p>" + run("line"), "one line"},
		"field":                 {begin + code + separate + run("result") + end + run("."), "result."},
		"field in a code":       {begin + code + begin + code + separate + run("inner") + end + separate + run("outer") + end, "outer"},
		"unended field":         {begin + code + "</w:p><w:p>" + run("still read"), "still read"},
		"simple field":          {`<w:fldSimple w:instr="DATE">` + run("1 May") + "</w:fldSimple>", "1 May"},
		"form": {`<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>` + end +
			`<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/></w:ddList></w:ffData></w:fldChar></w:r>` + end, "☒Yes"},
		"link and control": {"<w:hyperlink>" + run("see ") + "</w:hyperlink><w:sdt><w:sdtPr/><w:sdtContent>" + run("Stores") + "</w:sdtContent></w:sdt>", "see Stores"},
		"hidden":           {`<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r><w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>yes</w:t></w:r>`, "yes"},
		"signs":            {run("10") + `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>-3</w:t></w:r><w:r><w:tab/><w:sym w:font="Symbol" w:char="F06D"/><w:t>m</w:t><w:noBreakHyphen/><w:t>x</w:t></w:r>`, "10⁻³\tμm-x"},
		"ruby":             {"<w:r><w:ruby><w:rt>" + run("かん") + "</w:rt><w:rubyBase>" + run("漢") + "</w:rubyBase></w:ruby></w:r>", "漢"},
		"equation":         {"<m:oMath><m:f><m:num>" + run("a+1") + "</m:num><m:den>" + run("2") + "</m:den></m:f></m:oMath>", "(a+1)/2"},
		"text box": {run("anchor") + "<w:r><mc:AlternateContent><mc:Choice><w:drawing>" + box + "</w:drawing></mc:Choice><mc:Fallback><w:pict>" + box +
			"</w:pict></mc:Fallback></mc:AlternateContent></w:r>", "anchor\nboxed"},
		"text only for old programs": {"<w:r><mc:AlternateContent><mc:Choice><x:symEx/></mc:Choice><mc:Fallback><w:t>😀</w:t></mc:Fallback></mc:AlternateContent></w:r>", "😀"},
	} {
		t.Run(name, func(t *testing.T) {
			wantLines(t, docx(t, "<w:sdt><w:sdtContent><w:p>"+c[0]+"</w:p></w:sdtContent></w:sdt>", nil), c[1])
		})
	}
}

func TestHeadingsComeFromStylesAndOutlineLevels(t *testing.T) {
	d := docx(t, styled("Title", "Pump manual")+styled("berschrift1", "Care")+para("one")+styled("Own", "Seals")+para("two")+
		styled("a3", "垫圈")+para("three")+with(`<w:outlineLvl w:val="0"/>`, "Repair")+styled("Contents", "four")+styled("Loop", "five")+
		styled("Heading2", "Short")+styled("Heading2", strings.Repeat("A whole clause. ", 30)),
		parts{"styles": `<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
			<w:style w:styleId="Base"><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
			<w:style w:styleId="Own"><w:basedOn w:val="Base"/></w:style>
			<w:style w:styleId="a3"><w:name w:val="标题 3"/></w:style>
			<w:style w:styleId="Contents"><w:basedOn w:val="berschrift1"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>
			<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>`})
	contenttest.At(t, d, "one", "under “Care”", "Care")
	contenttest.At(t, d, "two", "under “Seals”", "Care", "Seals")
	contenttest.At(t, d, "three", "under “垫圈”", "Care", "Seals", "垫圈")
	for _, words := range []string{"four", "five", "A whole clause"} {
		contenttest.At(t, d, words, "under “Repair”", "Repair")
	}
	if d.Title != "Pump manual" {
		t.Errorf("the title is %q", d.Title)
	}
}

func TestNotesFollowTheirParagraphWithTheNumbersShown(t *testing.T) {
	refer := func(kind, id string) string { return `<w:r><w:` + kind + `Reference w:id="` + id + `"/></w:r>` }
	d := docx(t, "<w:p>"+run("Rent")+"<w:del>"+refer("footnote", "2")+"</w:del>"+refer("footnote", "7")+refer("endnote", "2")+refer("comment", "0")+"</w:p>"+para("Next"), parts{
		"footnotes": `<w:footnote w:id="2">` + para("gone") + `</w:footnote><w:footnote w:id="7"><w:p>` + run("Before tax.") + refer("footnote", "7") + "</w:p></w:footnote>",
		"endnotes":  `<w:endnote w:id="2">` + para("In euros.") + "</w:endnote>",
		"comments":  `<w:comment w:id="0" w:author="Legal">` + para("Too low?") + "</w:comment>",
	})
	wantLines(t, d, "Rent[^1][^i]", "[^1]: Before tax.", "[^i]: In euros.", "Comment by Legal: Too low?", "Next")
	contenttest.At(t, d, "Before tax", "footnote 1")
	contenttest.At(t, d, "In euros", "endnote i")
}

func TestHeadersAndFootersAreShownOnceAndAreNoEvidence(t *testing.T) {
	section := `<w:sectPr><w:headerReference r:id="header1"/><w:headerReference r:id="header2"/><w:footerReference r:id="footer1"/></w:sectPr>`
	d := docx(t, styled("Heading1", "Care")+with(section, "body")+section, parts{"header1": para("Draft"), "header2": para("Draft"), "footer1": para("12") + para("Form 7")})
	wantLines(t, d, "Care", "body", "Draft", "Form 7")
	if got := content.OneLine(contenttest.Evidence(d)); got != "body" {
		t.Errorf("the evidence is %q", got)
	}
}

func tc(properties, inner string) string {
	return "<w:tc><w:tcPr>" + properties + "</w:tcPr>" + inner + "</w:tc>"
}

func tr(texts ...string) (cells string) {
	for _, text := range texts {
		if !strings.HasPrefix(text, "<") {
			text = tc("", para(text))
		}
		cells += text
	}
	return "<w:tr>" + cells + "</w:tr>"
}

func tbl(rows ...string) string { return "<w:tbl>" + strings.Join(rows, "") + "</w:tbl>" }

func TestTablesKeepTheirColumns(t *testing.T) {
	table := tbl(
		tr(tc(`<w:gridSpan w:val="4"/>`, para("Torques"))),
		tr("Bolt", "Dry", "Oiled", "Most"),
		tr(tc(`<w:vMerge w:val="restart"/>`, para("M8")), "25", "25", "30"),
		tr(tc("<w:vMerge/>", "<w:p/>"), tc(`<w:gridSpan w:val="2"/>`, para("20")), "22"),
		tr("<w:trPr><w:del/></w:trPr>", "M9", "1", "2", "3"),
		tr(`<w:trPr><w:gridBefore w:val="2"/></w:trPr>`, "<w:sdt><w:sdtContent>"+tc("", para("7"))+"</w:sdtContent></w:sdt>", tc("", tbl(tr("hot", "8"), tr("cold", "9")))),
	)
	for _, body := range []string{table, tbl(tr(tc("", table)))} {
		wantLines(t, docx(t, body, nil), "Torques", "| Bolt | Dry | Oiled | Most |", "| M8 | 25 | 25 | 30 |", "| M8 | 20 |  | 22 |", "|  |  | 7 | (hot, 8; cold, 9) |")
	}
}

func TestEveryPieceOfALongTableHasItsHeader(t *testing.T) {
	d := docx(t, tbl(tr("Bolt", "Torque"), strings.Repeat(tr("M8", "25"), 200)), nil)
	for _, s := range d.Sections {
		if !s.Table || !strings.HasPrefix(d.Text[s.Start:], "| Bolt | Torque |\n") {
			t.Fatalf("a piece is %q", d.Text[s.Start:s.End])
		}
	}
	if len(d.Sections) < 2 || strings.Count(d.Text, "| M8 | 25 |") != 200 {
		t.Errorf("got %d pieces:\n%s", len(d.Sections), d.Text)
	}
}

func TestTitleAndDateComeFromProperties(t *testing.T) {
	for stored, want := range map[string]string{"Depot lease": "Depot lease", "Word Document": ""} {
		all := docxParts(para("text"), nil)
		all["docProps/core.xml"] = "<cp:coreProperties><dc:title>" + stored + "</dc:title><dcterms:created>2020-01-01T00:00:00Z</dcterms:created><dcterms:modified>2021-03-04T10:00:00Z</dcterms:modified></cp:coreProperties>"
		if d := contenttest.One(t, ReadDOCX, "a.docx", contenttest.Zip(t, all)); d.Title != want || !d.Date.Equal(time.Date(2021, 3, 4, 10, 0, 0, 0, time.UTC)) {
			t.Errorf("got %q of %v, want %q", d.Title, d.Date, want)
		}
	}
}

func TestADamagedSidePartIsReportedAndTheRestIsRead(t *testing.T) {
	data := contenttest.Zip(t, docxParts(para("body"), parts{"footnotes": "<w:footnote>"}))
	r := contenttest.Read(t, ReadDOCX, contenttest.Source("a.docx", data))
	if len(r.Documents) != 1 || len(r.Problems) != 1 || r.Problems[0].Reason != content.Damaged || !strings.HasPrefix(r.Problems[0].Cause, "footnotes: ") {
		t.Errorf("got %+v", r)
	}
}
