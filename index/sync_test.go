package index

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/pdf/pdftest"
)

func TestSyncFollowsEditsMovesAndDeletions(t *testing.T) {
	f := newFixture(t, map[string]string{"in/edit.txt": "alpha", "in/move.txt": "beta", "in/gone.txt": "gamma", "one.txt": "delta", "never.txt": "omega"})
	f.addWith(AddRequest{Paths: []string{f.doc("in"), f.doc("one.txt")}})
	f.write("in/edit.txt", "epsilon")
	f.write("in/sub/new.txt", "zeta")
	must(t, os.Rename(f.doc("in/move.txt"), f.doc("in/sub/move.txt")))
	must(t, os.Remove(f.doc("in/gone.txt")))
	must(t, os.Remove(f.doc("one.txt")))
	f.wantReport(f.sync(), AddReport{Added: 1, Updated: 1, Moved: 1, Removed: 2, Passages: 3, Embedded: 2})
	f.wantFound("alpha gamma delta omega")
	f.wantFound("epsilon beta zeta", "in/edit.txt", "in/sub/move.txt", "in/sub/new.txt")
	if roots := f.status().Roots; len(roots) != 1 {
		t.Errorf("the roots are %+v", roots)
	}
	_, err := f.Sync(t.Context(), []string{f.doc("never.txt")}, nil)
	wantError(t, err, "has not been added")
}

func TestCitationsOfChangedFilesAreStale(t *testing.T) {
	f := newFixture(t, map[string]string{"same.txt": "pump a", "touched.txt": "pump b", "edited.txt": "pump c", "gone.txt": "pump d"})
	f.add()
	f.write("touched.txt", "pump b")
	f.write("edited.txt", "pump x")
	must(t, os.Remove(f.doc("gone.txt")))
	hits := f.search("pump", Keyword)
	for range 2 { // before the index has heard of it, and after
		for _, h := range hits {
			if got, want := f.source(h.Passage).Stale, h.Title == "edited" || h.Title == "gone"; got != want || len(hits) != 4 {
				t.Errorf("%s: stale is %v", h.Title, got)
			}
		}
		f.sync()
	}
}

func TestIgnoreFilesAndExcludes(t *testing.T) {
	f := newFixture(t, map[string]string{".glossignore": "\ufeff*.log\r\n/drafts/\r\n", "sub/.glossignore": "!keep.log\n"})
	for _, name := range []string{"a.txt", "a.log", "drafts/b.txt", "sub/drafts/c.txt", "sub/keep.log", "sub/d.log", "sub/secret.txt", ".hidden/e.txt"} {
		f.write(name, "pump")
	}
	f.addWith(AddRequest{Paths: []string{f.doc("sub")}})
	f.addWith(AddRequest{Paths: []string{f.docs}, Excludes: []string{"secret.*"}})
	f.wantFound("pump", "a.txt", "sub/drafts/c.txt", "sub/keep.log")
	f.sync()
	f.addWith(AddRequest{Paths: []string{f.doc("a.log")}})
	f.wantFound("pump", "a.txt", "a.log", "sub/drafts/c.txt", "sub/keep.log")

	f.write(".glossignore", "*.txt\n")
	f.addWith(AddRequest{Paths: []string{f.docs}, Excludes: []string{"!secret.txt"}})
	f.wantFound("pump", "a.log", "sub/d.log", "sub/keep.log", "sub/secret.txt")
	_, err := f.Add(t.Context(), AddRequest{Paths: []string{f.docs}, Excludes: []string{"[a"}})
	wantError(t, err, "malformed")
}

func TestStatusAccountsForEveryFile(t *testing.T) {
	whole := string(pdftest.Text("The pump runs.", "The valve leaks."))
	f := newFixture(t, map[string]string{
		"good.PDF": whole, "cut.pdf": whole[:len(whole)/3], "empty.txt": "", "tool.exe": "MZ", "half.jsonl": record("a", "", "seal") + "{",
	})
	big, err := os.Create(f.doc("big.txt"))
	must(t, err)
	must(t, big.Truncate(1<<40))
	must(t, big.Close())
	for _, r := range []*AddReport{f.add(), f.sync()} {
		if r.Added+r.Unchanged != 3 || r.Unread != 3 || len(r.Skipped) != 4 {
			t.Errorf("report is %+v", r)
		}
	}
	var got []string
	for _, s := range f.status().Files {
		got = append(got, fmt.Sprint(strings.TrimPrefix(s.Path, f.docs+"/"), " ", s.State, " ", append(s.Problems, Problem{})[0].Reason))
	}
	want := []string{"big.txt skipped too_large", "cut.pdf skipped damaged", "empty.txt read ", "good.PDF read ", "half.jsonl partial bad_record", "tool.exe skipped unsupported"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if s := f.source(f.search("valve", Keyword)[0].Passage); s.Path != f.doc("good.PDF") || s.Page == 0 {
		t.Errorf("the source is %+v", s)
	}

	f.write("good.PDF", whole[:100])
	f.write("cut.pdf", whole)
	f.sync()
	f.wantFound("valve", "cut.pdf")
	_, err = f.all().Document(t.Context(), f.doc("good.PDF"), "")
	wantError(t, err, "was not read")
}

func TestAFileThatCannotBeOpenedKeepsItsText(t *testing.T) {
	f := newFixture(t, map[string]string{"sub/a.txt": "alpha", "b.txt": "beta"})
	f.add()
	for _, name := range []string{"sub", "b.txt"} {
		must(t, os.RemoveAll(f.doc(name)))
		must(t, os.Symlink(name, f.doc(name))) // root is not stopped by permissions
	}
	if r := f.sync(); r.Removed != 0 || len(r.Skipped) != 2 || r.Skipped[0].Reason != content.Unreadable {
		t.Errorf("report is %+v", r)
	}
	f.wantFound("alpha beta", "sub/a.txt", "b.txt")
}

func TestTheTextChoosesTheEmbedder(t *testing.T) {
	const english, chinese = "The pump is serviced by the firm that made it.", "水泵由制造商负责维修保养。"
	multilingual := &fakeEmbedder{name: "multilingual", limit: 128}
	start := func(files map[string]string) *fixture {
		f := newFixture(t, files)
		f.Index = f.open(f.dir, Options{Embedder: f.embedder, Multilingual: multilingual})
		f.add()
		return f
	}
	if f := start(map[string]string{"a.txt": english, "b.txt": chinese}); !f.status().Multilingual || len(f.search("维修", Vector)) != 2 {
		t.Error("a new index with Chinese in it is not multilingual")
	}
	if f := start(map[string]string{"a.txt": chinese, "b.txt": strings.Repeat(english+" ", 30)}); f.status().Multilingual {
		t.Error("one line of Chinese made an English index multilingual")
	} else if hits := f.search("pump", Hybrid); len(hits) == 0 || slices.ContainsFunc(hits, func(h Hit) bool { return h.Text == chinese }) {
		t.Errorf("an English embedder ranked Chinese: %+v", hits)
	}

	f := start(map[string]string{"a.txt": english})
	f.write("b.txt", chinese)
	if r := f.add(); !r.NeedsMultilingual || f.status().Multilingual {
		t.Errorf("an old index switched by itself, or gave no advice: %+v", r)
	}
	calls := f.embedder.calls.Load()
	if f.wantFoundIn(Scope{}, Hybrid, "维修", "b.txt"); f.embedder.calls.Load() != calls {
		t.Error("the English embedder was asked about Chinese")
	}
	if r := f.addWith(AddRequest{Multilingual: true}); r.Embedded != 2 || !f.status().Multilingual {
		t.Errorf("report is %+v", r)
	}
	f.wantReport(f.sync(), AddReport{Unchanged: 2})
}
