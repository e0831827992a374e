package office

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func pptx(t *testing.T, more parts, slides ...string) content.Document {
	t.Helper()
	return contenttest.One(t, ReadPPTX, "a.pptx", contenttest.Zip(t, pptxParts(more, slides...)))
}

func TestSlidesAreReadInOrderUnderTheirTitles(t *testing.T) {
	furniture := shape("sldNum", drawn("", "7")) + shape("ftr", drawn("", "Internal"))
	d := pptx(t, parts{
		"ppt/slides/_rels/slide2.xml.rels": rels("n notesSlide ../notes.xml", "c comments /ppt/comments.xml"),
		"ppt/notes.xml":                    wrap("p:notes", shape("body", drawn("", "Mention the delay."))+furniture),
		"ppt/comments.xml":                 wrap("p:cmLst", "<p:cm><p:text>Too long?</p:text></p:cm>"),
	},
		shape("ctrTitle", drawn("", "Pumps"))+furniture,
		"<p:grpSp><p:grpSp>"+shape("", drawn("", "grouped"))+"</p:grpSp></p:grpSp>"+shape("title", drawn("", "Seals"))+furniture,
		shape("", drawn("", "untitled")))
	wantLines(t, d, "Pumps", "Seals", "grouped", "Speaker notes: Mention the delay.", "Comment: Too long?", "untitled", "Internal")
	contenttest.At(t, d, "Pumps", "slide 1")
	contenttest.At(t, d, "grouped", "slide 2", "Seals")
	contenttest.At(t, d, "the delay", "slide 2, notes", "Seals")
	contenttest.At(t, d, "untitled", "slide 3")
	if _, page := d.Place(strings.Index(d.Text, "the delay")); page != 2 || d.Title != "Pumps" {
		t.Errorf("the notes are on page %d of %q", page, d.Title)
	}
}

func TestBulletsAreInheritedAndNumbersCounted(t *testing.T) {
	number := `<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>`
	letter := `<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR"/></a:pPr>`
	d := pptx(t, parts{
		"ppt/slides/_rels/slide1.xml.rels": rels("l slideLayout ../layout.xml"),
		"ppt/layout.xml":                   wrap("p:sldLayout", shape("body", drawn("", "Click to edit"))),
		"ppt/_rels/layout.xml.rels":        rels("m slideMaster master.xml"),
		"ppt/master.xml":                   wrap("p:sldMaster", "<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar/></a:lvl1pPr></p:bodyStyle></p:txStyles>"),
	}, shape("body", drawn("", "dot")+drawn(number, "drain")+drawn(letter, "oil")+drawn(number, "open")+drawn(letter, "lid")+drawn("<a:pPr><a:buNone/></a:pPr>", "plain")+drawn(number, "again")))
	wantLines(t, d, "- dot", "3. drain", "  a) oil", "4. open", "  a) lid", "plain", "3. again")
}

func TestTablesChartsAndSmartArt(t *testing.T) {
	c := func(attributes, text string) string {
		return "<a:tc " + attributes + "><a:txBody>" + drawn("", text) + "</a:txBody></a:tc>"
	}
	frame := func(inner string) string { return "<p:graphicFrame>" + inner + "</p:graphicFrame>" }
	point := func(value string) string { return `<c:pt idx="0"><c:v>` + value + "</c:v></c:pt>" }
	d := pptx(t, parts{
		"ppt/slides/_rels/slide1.xml.rels": rels("d diagramData ../data.xml", "c chart ../chart.xml"),
		"ppt/data.xml":                     wrap("dgm:dataModel", "<dgm:pt/><dgm:pt>"+drawn("", "Plan")+"</dgm:pt><dgm:pt>"+drawn("", "Build")+"</dgm:pt>"),
		"ppt/chart.xml": wrap("c:chartSpace", "<c:title>"+drawn("", "Faults")+"</c:title><c:ser><c:tx>"+point("Share")+"</c:tx><c:cat><c:formatCode>m/d/yyyy</c:formatCode>"+point("44259")+
			"</c:cat><c:val><c:formatCode>0%</c:formatCode>"+point("7.0000000000000007E-2")+"</c:val></c:ser>"),
	}, frame("<a:tbl><a:tr>"+c("", "Bolt")+c("", "Dry")+c("", "Oiled")+"</a:tr><a:tr>"+c(`rowSpan="2"`, "M8")+c("", "25")+c("", "25")+
		"</a:tr><a:tr>"+c(`vMerge="1"`, "")+c(`gridSpan="2"`, "20")+c(`hMerge="1"`, "covered")+"</a:tr></a:tbl>")+
		frame(`<dgm:relIds r:dm="d"/>`)+frame(`<c:chart r:id="c"/>`))
	wantLines(t, d, "| Bolt | Dry | Oiled |", "| M8 | 25 | 25 |", "| M8 | 20 |", "- Plan", "- Build", "Faults", "| Category | Share |", "| 2021-03-04 | 7% |")
}

func TestADamagedSlideIsNamedAndTheOthersAreRead(t *testing.T) {
	data := contenttest.Zip(t, pptxParts(nil, "<p:sp>", shape("", drawn("", "whole"))))
	r := contenttest.Read(t, ReadPPTX, contenttest.Source("a.pptx", data))
	if len(r.Documents) != 1 || len(r.Problems) != 1 || !strings.HasPrefix(r.Problems[0].Cause, "slide 1: it is damaged") {
		t.Fatalf("got %+v", r)
	}
	contenttest.At(t, r.Documents[0], "whole", "slide 2")
}
