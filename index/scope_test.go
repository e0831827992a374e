package index

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestFilters(t *testing.T) {
	f := newFixture(t, map[string]string{
		"notes/a.md": "---\nOwner: Zoë\ntags: [seal, Valve]\ndate: 2024-03-01\nversion: 1.10\n---\npump a",
		"notes/b.MD": "+++\nowner = \"Stores\"\ndate = 2023-05-06\n+++\npump b",
		"c.jsonl":    `{"id": "c1", "text": "pump c", "year": 2020, "metadata": {"site": "north"}}` + "\n" + `{"id": "c2", "text": "pump cc", "year": 2021}`,
		"d.eml":      "From: Sales <sales@example.org>\nDate: Fri, 15 Mar 2024 12:00:00 +0000\nSubject: Offer\n\npump d\n",
		"e.csv":      "part,note\npump,e\n", "unread.exe": "MZ", "notes/unread.bin": "x",
	})
	f.add()
	f.addWith(AddRequest{Paths: []string{f.doc("notes")}, Tags: []string{"project=old", "private"}})
	f.addWith(AddRequest{Paths: []string{f.doc("notes")}, Tags: []string{"Project=mill", "urgent"}})
	day := func(y, m, d int) time.Time { return time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.Local) }
	where := func(key string, values ...string) Scope { return Scope{Where: map[string][]string{key: values}} }
	for _, c := range []struct {
		scope Scope
		want  string
	}{
		{Scope{Types: []string{"md"}}, "notes/a.md notes/b.MD"},
		{Scope{Types: []string{".CSV", "mail"}}, "d.eml e.csv"},
		{Scope{Types: []string{"pdf"}}, ""},
		{Scope{After: day(2024, 3, 1)}, "notes/a.md d.eml"},
		{Scope{After: day(2023, 1, 1), Before: day(2024, 3, 1)}, "notes/b.MD"},
		{Scope{Before: day(2002, 1, 1)}, "c1 c2 e.csv"},
		{Scope{After: day(2024, 1, 1), In: []string{f.doc("notes")}}, "notes/a.md"},
		{where("owner", "zoe"), "notes/a.md"},
		{where("OWNER", "zoe", "stores"), "notes/a.md notes/b.MD"},
		{where("tags", "valve"), "notes/a.md"},
		{where("version", "1.10"), "notes/a.md"},
		{where("year", "2021"), "c2"},
		{where("metadata.site", "north"), "c1"},
		{where("from", "sales@example.org"), "d.eml"},
		{where("project", "mill"), "notes/a.md notes/b.MD"},
		{where("project", "old"), ""},
		{where("tag", "private"), "notes/a.md notes/b.MD"},
		{where("owner", "' OR 1=1 --"), ""},
		{Scope{Where: map[string][]string{"project": {"mill"}, "owner": {"stores"}}}, "notes/b.MD"},
	} {
		for _, mode := range modes {
			f.wantFoundIn(c.scope, mode, "pump", strings.Fields(c.want)...)
		}
	}
	if _, err := f.View(where("year", "2021")).Document(t.Context(), f.doc("c.jsonl"), "c1"); err == nil {
		t.Error("a record outside the scope was shown")
	}
	if s, err := f.View(where("project", "mill")).Status(t.Context()); err != nil || len(s.Files) != 3 {
		t.Errorf("the tagged files are %+v, %v", s, err)
	}
	if _, err := f.View(Scope{Types: []string{"pfd"}}).Count(t.Context()); !errors.Is(err, ErrInvalid) {
		t.Errorf("an unknown type gave %v", err)
	}
}

func TestCopiesTakeOnePlace(t *testing.T) {
	const boilerplate = "Every pump is covered by the warranty on each pump."
	f := newFixture(t, map[string]string{"other.txt": "A note that is long, and only in passing names the warranty."})
	for i := range 150 {
		f.write(fmt.Sprintf("%d/offer.md", i), fmt.Sprintf("# Offer %s\n## Terms\n%s", word(i), boilerplate))
	}
	f.add()
	for _, mode := range modes {
		hits, err := f.all().Search(t.Context(), Query{Text: "pump warranty", K: 2, Mode: mode})
		must(t, err)
		if len(hits) != 2 || hits[1].Title != "other" || len(f.sources(hits[0].Passage)) != 150 {
			t.Fatalf("mode %d: %+v", mode, hits)
		}
		for _, s := range f.sources(hits[0].Passage) {
			if d, err := f.all().Document(t.Context(), s.Path, ""); err != nil || d.Text[s.Start:s.End] != boilerplate || s.Place != "line 3" {
				t.Fatalf("%+v is no copy: %v", s, err)
			}
		}
	}
	if best := f.search("pump "+word(77), Keyword)[0]; best.Path != f.doc("77/offer.md") {
		t.Errorf("%s stands for the copy that the query names", best.Path)
	}
	f.wantFoundIn(Scope{In: []string{f.doc("3"), f.doc("4")}}, Hybrid, "pump", "3/offer.md", "4/offer.md")
}
