package office

import (
	"testing"
	"time"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

const (
	odtLists = `<text:outline-style><text:outline-level-style text:level="1" style:num-format="1"/><text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/></text:outline-style>
		<style:style style:name="Unnumbered" style:family="paragraph" style:list-style-name=""/>
		<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="I" style:num-suffix="."/>
		<text:list-level-style-number text:level="2" style:num-format="a" loext:num-list-format="%1%(%2%)"/><text:list-level-style-bullet text:level="3"/></text:list-style>
		<text:list-style style:name="Z"><text:list-level-style-number text:level="1" style:num-format="一, 二, 三, ..." style:num-prefix="第" style:num-suffix="条" text:start-value="11"/></text:list-style>`
	odtChanges = `<text:tracked-changes><text:changed-region text:id="d"><text:deletion><text:p>30 days</text:p></text:deletion></text:changed-region>
		<text:changed-region text:id="e"><text:deletion/></text:changed-region><text:changed-region text:id="i"><text:insertion/></text:changed-region></text:tracked-changes>
		<text:p>Pay in<text:s text:c="999999999"/><text:change text:change-id="d"/><text:change-start text:change-id="e"/>60 days<text:change-end text:change-id="e"/><text:change-start text:change-id="i"/>45
days<text:change-end text:change-id="i"/><text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body><text:p>From the invoice.</text:p></text:note-body></text:note>.</text:p>`
	odtTable = `<table:table><table:table-header-rows><table:table-row><table:table-cell><text:p>Bolt</text:p></table:table-cell><table:table-cell><text:p>Dry</text:p></table:table-cell><table:table-cell><text:p>Oiled</text:p></table:table-cell></table:table-row></table:table-header-rows>
		<table:table-row><table:table-cell table:number-rows-spanned="2"><text:p>M8</text:p></table:table-cell><table:table-cell table:number-columns-repeated="2"><text:p>25</text:p></table:table-cell><table:table-cell table:number-columns-repeated="16000"/></table:table-row>
		<table:table-row><table:covered-table-cell/><table:table-cell table:number-columns-spanned="2"><text:p>20</text:p></table:table-cell><table:covered-table-cell><text:p>covered</text:p></table:covered-table-cell></table:table-row>
		<table:table-row table:number-rows-repeated="2"><table:table-cell table:number-columns-repeated="2"/><table:table-cell><text:p>9</text:p></table:table-cell></table:table-row>
		<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table>`
)

func TestODTHeadingsAreNumberedByTheOutline(t *testing.T) {
	d := odt(t, odtLists, `<text:h text:outline-level="1">Rent</text:h><text:h text:outline-level="2">Payment</text:h><text:p>one</text:p>
		<text:h text:outline-level="1" text:style-name="Unnumbered">Aside</text:h><text:p>two</text:p>
		<text:section><text:h text:outline-level="1">Repairs</text:h><text:p>three</text:p></text:section>`)
	contenttest.At(t, d, "one", "under “1.1 Payment”", "1 Rent", "1.1 Payment")
	contenttest.At(t, d, "two", "under “Aside”", "Aside")
	contenttest.At(t, d, "three", "under “2 Repairs”", "2 Repairs")
}

func TestODTListsRestartAndContinue(t *testing.T) {
	list := func(attributes, items string) string {
		return "<text:list " + attributes + ">" + items + "</text:list>"
	}
	entry := func(more string) string { return "<text:list-item><text:p>x</text:p>" + more + "</text:list-item>" }
	const l = `text:style-name="L" `
	d := odt(t, odtLists, list(l+`xml:id="first"`, entry(list("", entry(list("", entry("")))+entry("")))+entry("<text:p>more</text:p>"))+
		list(l, entry(""))+list(l+`text:continue-numbering="true"`, entry(""))+list(l+`text:continue-list="first"`, entry(""))+
		list(l, `<text:list-item text:start-value="9"><text:p>x</text:p></text:list-item>`)+list(`text:style-name="Z"`, entry("")))
	wantLines(t, d, "I. x", "  I(a) x", "    - x", "  I(b) x", "II. x", "more", "I. x", "II. x", "III. x", "IX. x", "第十一条 x")
}

func TestODTChangesNotesAndFrames(t *testing.T) {
	d := odt(t, `<style:style style:name="Up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>`, odtChanges+
		`<text:p>80 m<text:span text:style-name="Up">2</text:span><office:annotation><dc:creator>Legal</dc:creator><dc:date>2021-03-04</dc:date><text:p>Measured?</text:p></office:annotation><draw:frame><draw:text-box><text:p>boxed</text:p></draw:text-box><svg:title>Frame 1</svg:title></draw:frame></text:p>`)
	wantLines(t, d, "Pay in 45 days[^1].", "[^1]: From the invoice.", "80 m²", "Comment by Legal: Measured?", "boxed")
	contenttest.At(t, d, "invoice", "footnote 1")
}

func TestODTTablesWithSpansAndRepeats(t *testing.T) {
	wantLines(t, odt(t, "", odtTable), "| Bolt | Dry | Oiled |", "| M8 | 25 | 25 |", "| M8 | 20 |", "|  |  | 9 |", "|  |  | 9 |")
	for _, repeats := range [][2]string{{"2000000000", "1"}, {"1", "2000000000"}, {"50000", "50000"}} {
		body := `<table:table><table:table-row table:number-rows-repeated="` + repeats[0] + `"><table:table-cell table:number-columns-repeated="` + repeats[1] +
			`"><text:p>x</text:p></table:table-cell></table:table-row></table:table>`
		contenttest.Refused(t, ReadODT, "a.odt", contenttest.Zip(t, odtParts("", body)), content.TooLarge)
	}
}

func TestODTPropertiesAndMargins(t *testing.T) {
	all := odtParts("", "<text:p>body</text:p>")
	all["meta.xml"] = "<office:document-meta><office:meta><dc:title>Lease</dc:title><dc:date>2021-03-04T10:00:00.5</dc:date></office:meta></office:document-meta>"
	all["styles.xml"] = "<office:document-styles><office:master-styles><style:header><text:p>Draft</text:p></style:header><style:header-left><text:p>Draft</text:p></style:header-left></office:master-styles></office:document-styles>"
	d := contenttest.One(t, ReadODT, "a.odt", contenttest.Zip(t, all))
	wantLines(t, d, "body", "Draft")
	if d.Title != "Lease" || d.Date.Format(time.DateOnly) != "2021-03-04" {
		t.Errorf("got %q of %v", d.Title, d.Date)
	}
}
