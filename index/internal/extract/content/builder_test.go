package content_test

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

func TestHeadingsLabelWhatStandsUnderThem(t *testing.T) {
	var b content.Builder
	b.Paragraph("Preface.")
	b.Heading(1, "Pump  manual")
	b.Heading(2, "Seals")
	b.Heading(3, "Removal")
	b.Paragraph("Pull it.")
	b.Heading(2, "Spares")
	b.Heading(2, "Bearings")
	b.Heading(3, strings.Repeat("long ", 70))
	b.Close(2)
	b.Paragraph("The end.")
	d := b.Document("PUMP MANUAL")
	contenttest.At(t, d, "Preface", "paragraph 1")
	contenttest.At(t, d, "Pull it", "under “Removal”", "Seals", "Removal")
	contenttest.At(t, d, "long long", "under “Bearings”", "Bearings")
	// A heading with nothing under it can still be found.
	contenttest.At(t, d, "Spares", "paragraph 6")
	contenttest.At(t, d, "The end", "paragraph 9")
}

func TestPartsAreWrittenTidily(t *testing.T) {
	var b content.Builder
	b.Skip("---\n")
	b.Paragraph(" One\r\ntwo\x00\xff ")
	b.Paragraph(" \n")
	b.Item(0, "1.", "first\nitem")
	b.Item(1, "(a)", "inner")
	b.Item(0, "2.", " ")
	b.Write("After")
	d := b.Document("")
	const body = "One\ntwo \uFFFD\n\n1. first item\n  (a) inner\n\nAfter"
	if len(d.Sections) != 1 || d.Text[d.Sections[0].Start:d.Sections[0].End] != body || d.Text != "---\n"+body {
		t.Errorf("got %q in %+v", d.Text, d.Sections)
	}
}

func TestAParagraphCrossesAMark(t *testing.T) {
	var b content.Builder
	b.Mark(content.Mark{Page: 1, Place: "page 1"})
	b.Write("Turn the ")
	b.Mark(content.Mark{Page: 2, Place: "page 2"})
	b.Mark(content.Mark{Page: 3, Place: "page 3"})
	b.Write("valve.")
	d := b.Document("")
	contenttest.At(t, d, "Turn the valve.", "page 1")
	if place, page := d.Place(strings.Index(d.Text, "valve")); place != "page 3" || page != 3 {
		t.Errorf("the second half is at %q, page %d", place, page)
	}
}

func TestAppendKeepsPlacesAndHeadings(t *testing.T) {
	var inner, b content.Builder
	inner.Mark(content.Mark{Page: 2, Place: "page 2"})
	inner.Heading(1, "Terms")
	inner.Paragraph("Net 30.")
	b.Heading(1, "Letter")
	b.Paragraph("See the files.")
	b.Append("a.pdf", "attachment a.pdf", inner.Document(""))
	b.Append("b.txt", "attachment b.txt", content.Document{Text: "one\ntwo", Sections: []content.Section{{End: 7}}})
	b.Append("c.zip", "attachment c.zip", content.Document{})
	d := b.Document("")
	contenttest.At(t, d, "Net 30", "attachment a.pdf, page 2", "a.pdf", "Terms")
	contenttest.At(t, d, "two", "attachment b.txt, line 2", "b.txt")
	contenttest.At(t, d, "c.zip", "attachment c.zip")
	if _, page := d.Place(strings.Index(d.Text, "Net 30")); page != 0 {
		t.Errorf("an attachment's page %d is given as the outer file's", page)
	}
}

func TestPlace(t *testing.T) {
	outline := func(text string) content.Document {
		return contenttest.Typed(content.Document{Text: text, Marks: []content.Mark{{}}, Sections: []content.Section{{End: len(text), Headings: []string{"Rent"}}}})
	}
	for want, d := range map[string]content.Document{
		"line 3":             {Text: "a\n\nb X"},
		"line 2, column 501": {Text: "a\n" + strings.Repeat("泵", 500) + "X"},
		"line 7":             {Text: "a\nX", Line: 7},
		"sheet A, row 13":    {Text: "a\nb\nX", Marks: []content.Mark{{}, {At: 2, Place: "sheet A", Unit: "row", N: 12}}},
		"clause 9.2":         outline("9.1 One.\n9.2. Two\nand X.\n9.3 Three."),
		"第十二条":               outline("第十二条 租金 X"),
		"under “Rent”":       outline("It rose by 9.2 percent. X"),
	} {
		if got, _ := d.Place(strings.Index(d.Text, "X")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
