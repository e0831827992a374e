package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
)

func (f *fixture) wantReport(got *AddReport, want AddReport) {
	f.Helper()
	if !reflect.DeepEqual(*got, want) {
		f.Errorf("report is %+v, want %+v", *got, want)
	}
}

func TestAddCostsWhatChanged(t *testing.T) {
	a, b := record("a", "Ant", "Ants dig."), record("b", "Bee", "Bees fly.")
	f := newFixture(t, map[string]string{"m.md": "# M\n## One\nalpha\n## Two\nbeta\n", "c.jsonl": a + b, "gone.txt": "gamma"})
	f.wantReport(f.add(), AddReport{Added: 3, Passages: 5, Embedded: 5})

	calls := f.embedder.calls.Load()
	f.wantReport(f.add(), AddReport{Unchanged: 3})
	f.write("gone.txt", "gamma")
	f.wantReport(f.add(), AddReport{Unchanged: 3})
	f.wantFound("gamma", "gone.txt")
	if f.embedder.calls.Load() != calls {
		t.Error("an unchanged add or a keyword search called the embedder")
	}

	f.write("m.md", "# M\n## One\ndelta\n## Two\nbeta\n")
	f.write("c.jsonl", record("c", "Cat", "Cats nap.")+a+b)
	must(t, os.Remove(f.doc("gone.txt")))
	f.wantReport(f.add(), AddReport{Updated: 2, Removed: 1, Passages: 3, Embedded: 2})
	f.wantFound("alpha gamma")
	f.wantFound("delta", "m.md")
	if place := f.source(f.search("bees", Keyword)[0].Passage).Place; place != "line 3" {
		t.Errorf("a moved record is at %q, want line 3", place)
	}

	must(t, os.Rename(f.doc("m.md"), f.doc("moved.md")))
	f.wantReport(f.add(), AddReport{Moved: 1, Unchanged: 1, Passages: 2})
	if got := f.counts(); got != (Counts{2, 4, 5, 5}) {
		t.Errorf("counts are %+v", got)
	}
}

func TestEditWithinOneClockStepIsSeen(t *testing.T) {
	f := newFixture(t, nil)
	must(t, os.WriteFile(f.doc("a.txt"), []byte("alpha"), 0o644))
	info, err := os.Stat(f.doc("a.txt"))
	must(t, err)
	f.add()
	must(t, os.WriteFile(f.doc("a.txt"), []byte("gamma"), 0o644))
	must(t, os.Chtimes(f.doc("a.txt"), info.ModTime(), info.ModTime()))
	f.add()
	f.wantFound("gamma", "a.txt")
}

func TestMissingOrEmptyRootDeletesNothing(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "alpha"})
	f.add()
	must(t, os.RemoveAll(f.docs))
	_, err := f.Add(t.Context(), AddRequest{Paths: []string{f.docs}})
	wantError(t, err, "check the path")
	if r := f.sync(); len(r.Skipped) != 1 || r.Skipped[0].Reason != content.Unreadable || len(f.status().Roots[0].Problems) != 1 {
		t.Errorf("report is %+v", r)
	}
	must(t, os.Mkdir(f.docs, 0o755))
	if r := f.add(); len(r.Skipped) != 1 || r.Skipped[0].Reason != content.EmptyFolder {
		t.Errorf("report is %+v", r)
	}
	f.wantFound("alpha", "a.txt")
	f.write("a.txt", "alpha")
	if f.wantReport(f.sync(), AddReport{Unchanged: 1}); len(f.status().Roots[0].Problems) > 0 {
		t.Error("the root is still reported once it is back")
	}
}

func TestNothingIsCreatedBeforeAValidAdd(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "alpha"})
	if _, err := f.all().Search(t.Context(), Query{Text: "alpha"}); !errors.Is(err, ErrEmpty) {
		t.Errorf("got %v, want ErrEmpty", err)
	}
	_, err := f.Add(t.Context(), AddRequest{Paths: []string{f.docs, f.doc("typo")}})
	wantError(t, err, "typo")
	_, err = f.Add(t.Context(), AddRequest{Paths: []string{f.docs}, Encoding: "klingon"})
	wantError(t, err, "windows-1252")
	if _, err := os.Stat(f.dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the index folder exists: %v", err)
	}
}

func TestOddNamesAndLinks(t *testing.T) {
	names := []string{"a b.md", "a_b.md", "[.md", "🙂.md", "Отчёт.MD", "sub/100%.txt", "README"}
	f := newFixture(t, map[string]string{"~$lock.md": "pump", ".git/x.md": "pump", "r.PDF": "%PDF"})
	for _, name := range names {
		f.write(name, "pump")
	}
	outside := newFixture(t, map[string]string{"o.md": "pump"})
	for link, target := range map[string]string{"sub/loop": "..", "up": "..", "again.md": "a b.md", "self": "self", "out": outside.docs} {
		must(t, os.Symlink(target, f.doc(link)))
	}
	must(t, syscall.Mkfifo(f.doc("pipe.txt"), 0o644))
	f.Index = f.open(f.doc("index"), Options{})
	f.add()

	got := map[string]content.Reason{}
	for _, s := range f.add().Skipped {
		got[filepath.Base(s.Path)] = s.Reason
	}
	if want := (map[string]content.Reason{"r.PDF": content.Damaged, "pipe.txt": content.Unsupported, "self": content.Unreadable}); !reflect.DeepEqual(got, want) {
		t.Errorf("skipped %v, want %v", got, want)
	}
	f.wantFound("pump", append(names, "out/o.md")...)
	for _, h := range f.search("pump", Keyword) {
		_, err := os.ReadFile(h.Path)
		must(t, err)
		_, err = f.all().Document(t.Context(), h.Path, "")
		must(t, err)
	}
}

func TestEncodings(t *testing.T) {
	f := newFixture(t, map[string]string{
		"plain.txt": "café\r\n", "bom.txt": "\xef\xbb\xbfcafé", "nul.txt": "\x00café\x00\x00",
		"le.txt": "\xff\xfec\x00a\x00f\x00\xe9\x00", "be.txt": "\xfe\xff\x00c\x00a\x00f\x00\xe9",
		"western.txt": "caf\xe9", "binary.txt": "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01",
	})
	marked := []string{"plain.txt", "bom.txt", "nul.txt", "le.txt", "be.txt"}
	r := f.add()
	if s := r.Skipped; len(s) != 2 || s[0].Reason != content.Binary || s[1].Reason != content.BadEncoding || !strings.Contains(s[1].Remedy, "--encoding") {
		t.Errorf("skipped %+v", s)
	}
	f.wantFound("café", marked...)

	if r := f.addWith(AddRequest{Paths: []string{f.docs}, Encoding: "windows-1252"}); r.Added != 1 || r.Unchanged != 5 {
		t.Errorf("report is %+v", r)
	}
	f.wantFound("café", append(marked, "western.txt")...)

	// The encoding is remembered, also while the folder is added with another.
	f.write("western.txt", "cr\xe8me")
	f.write("chinese.txt", "\xd6\xd0\xce\xc4")
	f.addWith(AddRequest{Paths: []string{f.docs}, Encoding: "GB18030"})
	f.wantFound("crème", "western.txt")
	f.wantFound("中文", "chinese.txt")

	// Naming the file corrects a wrong choice.
	f.write("japanese.txt", "\x93\xfa\x96\x7b")
	f.addWith(AddRequest{Paths: []string{f.docs}, Encoding: "windows-1252"})
	f.addWith(AddRequest{Paths: []string{f.doc("japanese.txt")}, Encoding: "Shift-JIS"})
	f.wantFound("日本", "japanese.txt")
}

func TestAnotherEmbedder(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": strings.Repeat("The pump runs well. ", 40)})
	f.add()
	f.embedder = &fakeEmbedder{name: "other", limit: 64}
	f.Index = f.open(f.dir, Options{Embedder: f.embedder})
	_, addErr := f.Add(t.Context(), AddRequest{Paths: []string{f.docs}})
	_, searchErr := f.all().Search(t.Context(), Query{Text: "pump"})
	for _, err := range []error{addErr, searchErr} {
		if wantError(t, err, "gloss add --reembed"); !errors.Is(err, ErrEmbedderChanged) {
			t.Errorf("got %v, want ErrEmbedderChanged", err)
		}
	}
	f.wantFound("pump", "a.txt")

	must(t, os.RemoveAll(f.docs))
	f.addWith(AddRequest{Reembed: true})
	if hits := f.search("pump runs well", Vector); f.counts().Vectors < 3 || hits[0].Score < 0.7 {
		t.Errorf("passages were not cut and embedded again: %+v", hits)
	}
}

func TestCancelledAddIsFinishedByTheNext(t *testing.T) {
	files := map[string]string{}
	for i := range 100 {
		files[fmt.Sprintf("%03d.txt", i)] = "pump " + word(i)
	}
	for stage, done := range map[string]int{StageReading: 30, StageEmbedding: embedBatch} {
		f := newFixture(t, files)
		ctx, cancel := context.WithCancel(t.Context())
		first, err := f.Add(ctx, AddRequest{Paths: []string{f.docs}, OnProgress: func(p Progress) {
			if p.Stage == stage && p.Done == done {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) || first.Added < 30 {
			t.Fatalf("%s: got %+v, %v", stage, first, err)
		}
		if last := first.Added - 1; f.search(word(last), Hybrid)[0].Text != "pump "+word(last) {
			t.Errorf("%s: the last file that was added is not found first", stage)
		}
		second := f.add()
		if first.Added+second.Added != 100 || first.Embedded+second.Embedded != 100 || f.counts() != (Counts{100, 100, 100, 100}) {
			t.Errorf("%s: work was lost or repeated: %+v then %+v", stage, first, second)
		}
	}
}

func TestWritersQueueWhileReadersGoOn(t *testing.T) {
	f := newFixture(t, map[string]string{"keep.txt": "pump"})
	f.add()
	other := f.open(f.dir, Options{Embedder: f.embedder})
	done, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	readers.Go(func() {
		for done.Err() == nil {
			if hits, err := f.all().Search(t.Context(), Query{Text: "pump"}); err != nil || hits[0].Text != "pump" {
				t.Errorf("search beside a writer: %v, %v", hits, err)
				return
			}
		}
	})
	defer readers.Wait()
	defer stop()
	for i := range 5 {
		f.write("edit.txt", word(i))
		f.addWith(AddRequest{Paths: []string{f.docs}, OnProgress: func(p Progress) {
			if p.Stage != StageEmbedding || p.Done > 0 {
				return
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var stage string
			_, err := other.Add(ctx, AddRequest{OnProgress: func(p Progress) { stage = p.Stage; cancel() }})
			if stage != StageWaiting || !errors.Is(err, context.Canceled) {
				t.Errorf("second writer: stage %q, %v", stage, err)
			}
		}})
	}
}

func TestAddRebuildsTheKeywordIndex(t *testing.T) {
	for _, pattern := range []string{"root.bolt", "*.zap"} {
		f := newFixture(t, map[string]string{"a.txt": "alpha"})
		f.add()
		paths, err := filepath.Glob(filepath.Join(f.path(keywordDir), pattern))
		must(t, err)
		for _, path := range paths {
			must(t, os.Truncate(path, 60))
		}
		_, err = f.all().Search(t.Context(), Query{Text: "alpha"})
		wantError(t, err, "`gloss sync`")
		f.add()
		f.wantFound("alpha", "a.txt")
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, databaseFile))
	must(t, err)
	_, err = db.Exec("PRAGMA user_version = 99")
	must(t, errors.Join(err, db.Close()))
	_, err = Open(dir, Options{})
	wantError(t, err, "upgrade Gloss")
}
