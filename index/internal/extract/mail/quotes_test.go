package mail

import (
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
	"github.com/gloss/gloss/index/internal/structure"
)

func TestQuotedWordsBelongToTheirFirstAuthor(t *testing.T) {
	for body, want := range map[string]string{
		"Yes.\n\nOn 4 May 2026, Stores <s@example.org> wrote:\n> X":                                        "Quoted from Stores, 4 May 2026",
		"On 5 May 2026, Sales wrote:\n> No.\n> On 4 May 2026, Stores wrote:\n>> X":                         "Quoted from Stores, 4 May 2026",
		"好。\n\n在 2026年5月4日 10:00，仓库 <s@example.org> 写道：\n> X":                                              "Quoted from 仓库, 2026年5月4日 10:00",
		"Yes.\n\n-----Original Message-----\nFrom: Stores\nSent: 4 May 2026\nTo: Sales\nSubject: Oil\n\nX": "Quoted from Stores, 4 May 2026",
		"好。\n\n发件人：仓库 <s@example.org>\n发送时间：2026年5月4日\n主题：油\n\nX":                                          "Quoted from 仓库, 2026年5月4日",
		"<p>Yes.<div>On 4 May 2026, Stores wrote:</div><blockquote type=cite><p>X</blockquote>":            "Quoted from Stores, 4 May 2026",
		"> X\n\nYes.": "Quoted from an earlier message",
		"On 4 May 2026, Stores wrote:\n> When?\n\nX":          "",
		"Your trip\n\nFrom: Oslo\nTo: Rome\nDate: 4 May\n\nX": "",
	} {
		kind := map[bool]string{true: "html", false: "plain"}[strings.HasPrefix(body, "<")]
		d := contenttest.One(t, ReadEML, "a.eml", []byte("Subject: Oil\nContent-Type: text/"+kind+"; charset=utf-8\n\n"+body))
		at := strings.LastIndex(d.Text, "X")
		s := d.Sections[slices.IndexFunc(d.Sections, func(s content.Section) bool { return s.Start <= at && at < s.End })]
		if _, quoted := d.Blocks.At(structure.Quote, at); quoted != (want != "") || strings.Join(s.Headings, "") != want {
			t.Errorf("%q is under %q, want %q", body, s.Headings, want)
		}
	}
}
