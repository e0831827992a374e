package index

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	zap "github.com/blevesearch/zapx/v17"
)

// written returns every name and byte under some folders, what the packs among them hold, and the
// terms of all keyword segments, live or not. Dictionaries share letters between words, so a scan
// of their bytes would miss those.
func written(t *testing.T, dirs ...string) string {
	var all strings.Builder
	var add func(name string, data []byte)
	add = func(name string, data []byte) {
		fmt.Fprintf(&all, "%s\n%s\n", name, data)
		if strings.HasSuffix(name, ".zap") {
			all.WriteString(strings.Join(termsIn(t, data), "\n"))
		} else if zipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
			archive := tar.NewReader(zipped)
			for h, err := archive.Next(); err == nil; h, err = archive.Next() {
				inner, _ := io.ReadAll(archive)
				add(h.Name, inner)
			}
		}
	}
	for _, dir := range dirs {
		must(t, filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path)
			add(path, data)
			return err
		}))
	}
	return all.String()
}

func termsIn(t *testing.T, data []byte) (terms []string) {
	path := filepath.Join(t.TempDir(), "segment")
	must(t, os.WriteFile(path, data, 0o600))
	defer os.Remove(path)
	segment, err := new(zap.ZapPlugin).Open(path)
	if err != nil {
		return nil // a kill cut it short
	}
	defer segment.Close()
	dictionary, err := segment.Dictionary("terms")
	must(t, err)
	entries := dictionary.AutomatonIterator(nil, nil, nil)
	for e, _ := entries.Next(); e != nil; e, _ = entries.Next() {
		terms = append(terms, "term:"+e.Term)
	}
	return terms
}

// wantErased checks the folder that holds the index, and any others.
func (f *fixture) wantErased(words []string, others ...string) {
	f.Helper()
	all := written(f.T, append(others, filepath.Dir(f.dir))...)
	for _, w := range words {
		if at := strings.Index(all, w); at >= 0 {
			f.Fatalf("%s is still there: %q", w, all[max(at-40, 0):min(at+40, len(all))])
		}
	}
}

func TestEditedAndDeletedWordsLeaveTheIndexAndItsPacks(t *testing.T) {
	f := newFixture(t, map[string]string{"qqname.txt": "The pump qqdeleted runs.", "code.txt": "The code is qqedited."})
	for i := range 8 {
		f.write(fmt.Sprint(i, ".txt"), "The pump "+word(i)+" runs.")
	}
	f.add()
	if all := written(t, f.dir); !strings.Contains(all, "term:qqedit") || !strings.Contains(all, "qqdeleted runs") {
		t.Fatal("there is nothing to erase")
	}
	must(t, os.Remove(f.doc("qqname.txt")))
	f.write("code.txt", "The code is qqnew.")
	f.sync()
	packs := t.TempDir()
	must(t, os.WriteFile(filepath.Join(packs, "a.gloss"), f.pack(), 0o600))
	f.wantErased([]string{"qqedit", "qqdelet", "qqname"}, packs)
	if !strings.Contains(written(t, packs), "term:qqnew") {
		t.Error("the pack has no keyword index")
	}
	// Each of these leaves one segment, which bleve would not merge.
	for i := range 3 {
		f.remove(f.doc(fmt.Sprint(i+1, ".txt")))
		f.wantErased([]string{word(i+1) + " runs", "term:" + word(i+1)})
	}
	must(t, f.differsFromFresh("/1.txt", "/2.txt", "/3.txt"))
}

func TestAnIndexThatWasNeverErasedFromIsOnItsFirstWrite(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "qqsecret pump", "b.txt": "pump"})
	f.add()
	f.toFormat1("PRAGMA foreign_keys = 1; PRAGMA secure_delete = 1; DELETE FROM files WHERE rel = '/a.txt';")
	must(t, errors.Join(os.Remove(f.doc("a.txt")), os.Chmod(f.path(databaseFile), 0o644)))
	f.sync()
	f.wantErased([]string{"qqsecret"})
	f.wantPrivate()
}

func (f *fixture) wantPrivate() {
	f.Helper()
	must(f.T, filepath.Walk(f.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != f.dir && info.Mode().Perm()&0o077 != 0 {
			f.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestAnIndexIsItsOwnersAloneInAnyFolder(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "pump"})
	must(t, os.Mkdir(f.dir, 0o755))
	f.add()
	f.wantPrivate()
	must(t, unpack(t, f.Index, f.pack()))
	f.wantPrivate()
}

func TestAKilledPackLeavesNothingPastTheNextWriter(t *testing.T) {
	f, packs := manyFiles(t), t.TempDir()
	f.write("0.txt", "qqsecret")
	f.add()
	if said := f.doom(doomed{Pack: filepath.Join(packs, "a.gloss"), Events: 1}); said != "" {
		t.Fatalf("the writer lived to say %q", said)
	} else if left, _ := os.ReadDir(packs); len(left) != 1 {
		t.Fatalf("the kill left %v", left)
	}
	must(t, os.WriteFile(f.path(databaseFile+".pack"), []byte("qqsecret"), 0o600))
	f.remove(f.doc("0.txt"))
	if left, _ := os.ReadDir(packs); len(left) > 0 {
		t.Errorf("%v stays", left)
	}
	f.wantErased([]string{"qqsecret"})
}

func TestRemoveErasesWhatUnpackWroteAndNoPersonsEdit(t *testing.T) {
	f := newFixture(t, map[string]string{"qqfolder/qqname.md": "qqsecret", "edited.md": "Otters sleep.", "kept.md": "Cats purr."})
	f.add()
	data := f.pack()
	must(t, unpack(t, f.Index, data))
	docs := f.status().Roots[0].Path
	must(t, os.WriteFile(filepath.Join(docs, "edited.md"), []byte("My own edit."), 0o600))
	f.remove(filepath.Join(docs, "qqfolder"), filepath.Join(docs, "edited.md"))
	f.wantErased([]string{"qqsecret", "qqname", "qqfolder", "Otters"})
	must(t, os.Remove(filepath.Join(docs, "edited.md")))
	must(t, unpack(t, f.Index, data))
}

func TestOnEraseIsToldUntilItSucceeds(t *testing.T) {
	f := newFixture(t, map[string]string{
		"gone.txt": "The vault code is ZX-4471, says Marlowe. 保险柜在地下室。", "kept.txt": "ZX is a code. Room 4471 has a pump. 泵在地下室。", "moving.txt": "Herons wade.",
	})
	texts, fail := []string{"Is Marlowe's vault code ZX-4471?", "保险柜在地下室吗", "Where do herons wade, and what is the pump's colour?"}, errors.New("no room")
	var got []string
	f.Index = f.open(f.dir, Options{OnErase: func(_ context.Context, e *Erasure) error {
		blank, err := e.Blanker(texts)
		got = []string{blank(texts[0]), blank(texts[1]), blank(texts[2]), e.Now(f.doc("gone.txt")), e.Now(f.doc("moving.txt")), e.Now(f.doc("kept.txt"))}
		return errors.Join(err, fail)
	}})
	f.add()
	must(t, errors.Join(os.Remove(f.doc("gone.txt")), os.Rename(f.doc("moving.txt"), f.doc("moved.txt"))))
	if _, err := f.Sync(context.Background(), nil, nil); !errors.Is(err, fail) || !f.status().Unfinished {
		t.Fatal(err)
	}
	got, fail = nil, nil
	f.sync()
	if want := []string{"Is … … code …?", "…地下室吗", texts[2], "", f.doc("moved.txt"), f.doc("kept.txt")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	f.wantErased([]string{"Marlowe", "marlow", "保险"})
}
