package outline

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

var read = content.Decoded(func(_ context.Context, _ content.Source, text string) content.Result {
	d := content.Document{Text: text, Sections: []content.Section{{End: len(text)}}}
	Infer(&d)
	return content.Of(d)
})

var cases = map[string][]string{
	"Intro.\n\n1. Scope\nIt applies.\n\n2. Pumps\n\n2.1 Seals\nThey wear.\n2.2 Bolts\nThey rust.": {"", "1. Scope", "2. Pumps > 2.1 Seals", "2. Pumps > 2.2 Bolts"},
	"TERM\n\nOne year.\n\nRENT AND FEES\n=====\nMonthly.\n\nWARNING\n\nPay on time.":              {"TERM", "RENT AND FEES"},
	"Chapter 1 Water\n\nArticle 1\nIt flows.\n\nArticle 2\nIt is wet.\n\nAppendix A\nTables.":     {"Chapter 1 Water > Article 1", "Chapter 1 Water > Article 2", "Appendix A"},
	"第一章 总则\n第一条 目的\n为了安全。\n第二章 维护\n一、水泵\n每年保养。":                                                  {"第一章 总则 > 第一条 目的", "第二章 维护 > 一、水泵"},

	// Steps, lists, contents, dates, wrapped lines and a lone candidate are no headings.
	"Do this:\n\n1. Isolate power\n\n2. Drain casing\n\n3. Lift cover\n\nDone.":                 {""},
	"1. Remove the cover\n\nUse a key.\n\n2. Lift the seal\n\nUse a hook.":                      {""},
	"1 Scope ..... 3\n\nText.\n\n2 Pumps     4\n\nText.":                                        {""},
	"3 March 2024\n\nRain.\n\n4 March 2024\n\nSun.":                                             {""},
	"It is set out in\nSection 4 of the Act\nAnd more.\n\nSection 5 of the Act\nsays the same.": {""},
	"NOTES\n\nOnly one.": {""},
}

func TestInfer(t *testing.T) {
	for text, want := range cases {
		d := contenttest.One(t, read, "a.txt", []byte(text))
		var got []string
		joined := ""
		for _, s := range d.Sections {
			got, joined = append(got, strings.Join(s.Headings, " > ")), joined+d.Text[s.Start:s.End]
		}
		if !slices.Equal(got, want) || joined != text {
			t.Errorf("%q has the sections %q, want %q", text, got, want)
		}
	}
}

func FuzzInfer(f *testing.F) {
	for text := range cases {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) { contenttest.Read(t, read, contenttest.Source("a.txt", data)) })
}
