package index

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	zap "github.com/blevesearch/zapx/v17"

	"github.com/gloss/gloss/index/internal/keyword"
)

// rawHolds reports whether any of the index's own files has some bytes in it.
func (f *fixture) rawHolds(s string) (found bool) {
	must(f.T, filepath.WalkDir(f.dir, func(path string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found = found || bytes.Contains(data, []byte(s))
		return err
	}))
	return found
}

// terms returns the words in the dictionaries of all segment files, live or not.
// Dictionaries share letters between words, so rawHolds cannot see them.
func (f *fixture) terms() (terms []string) {
	paths, err := filepath.Glob(f.path("*/*.zap"))
	must(f.T, err)
	for _, path := range paths {
		segment, err := new(zap.ZapPlugin).Open(path)
		must(f.T, err)
		dictionary, err := segment.Dictionary("terms")
		must(f.T, err)
		entries := dictionary.AutomatonIterator(nil, nil, nil)
		for e, _ := entries.Next(); e != nil; e, _ = entries.Next() {
			terms = append(terms, e.Term)
		}
		must(f.T, segment.Close())
	}
	return terms
}

func TestRemoveLeavesNoWords(t *testing.T) {
	for _, stopped := range []bool{false, true} {
		f := newFixture(t, nil)
		for i := range 60 {
			f.write(fmt.Sprintf("%d.txt", i), strings.Repeat("The pump "+word(i)+" runs. ", 50))
		}
		for _, secret := range []string{"qqearlier", "qqsecret"} {
			f.write("3-qqname.md", "---\nowner: qqfield\n---\n# qqtitle\n"+strings.Repeat("The pump "+secret+" runs. ", 900))
			f.add()
		}
		if !f.rawHolds("qqsecret") || !slices.Contains(f.terms(), "qqsecret") {
			t.Fatal("there is nothing to erase")
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		n, err := f.Remove(ctx, []string{f.doc("3-qqname.md")}, func(Progress) {
			if stopped {
				cancel()
			}
		})
		if n != 1 || (err != nil) != stopped || f.status().Unfinished != stopped {
			t.Fatalf("%d removed, %v", n, err)
		}
		if stopped {
			f.sync()
		}
		for _, w := range []string{"qqearlier", "qqsecret", "qqtitle", "qqfield", "qqname"} {
			if f.rawHolds(w) {
				t.Errorf("%s is still in the index's bytes", w)
			}
		}
		ids, state, err := keyword.New(f.path(keywordDir)).Check(t.Context())
		must(t, err)
		if c := f.counts(); len(ids) != c.Passages || state.Passages != c.Passages || c.Files != 60 {
			t.Errorf("%d passages have keywords, of %+v", len(ids), c)
		}
		for _, term := range f.terms() {
			if strings.HasPrefix(term, "qq") {
				t.Errorf("%s is still in the term dictionary", term)
			}
		}
	}
}

func TestOnlyAddBringsBackWhatWasRemoved(t *testing.T) {
	f := newFixture(t, map[string]string{"keep.txt": "pump keep", "a.txt": "pump a", "old/b.txt": "pump b"})
	f.add()
	_, err := f.Remove(t.Context(), []string{f.doc("a.txt"), f.doc("typo")}, nil)
	wantError(t, err, "nothing was removed")
	f.wantFound("pump", "keep.txt", "a.txt", "old/b.txt")

	f.remove(f.doc("a.txt"), f.doc("old"))
	f.write("old/new.txt", "pump new")
	f.sync()
	must(t, os.Rename(f.doc("a.txt"), f.doc("renamed.txt")))
	f.sync()
	f.write("renamed.txt", "pump edited")
	f.sync()
	f.wantFound("pump", "keep.txt")

	f.addWith(AddRequest{Paths: []string{f.doc("old/b.txt")}})
	f.sync()
	f.wantFound("pump", "keep.txt", "old/b.txt")
	if r := f.add(); r.Restored != 2 {
		t.Errorf("report is %+v", r)
	}
	f.sync()
	f.wantFound("pump", "keep.txt", "renamed.txt", "old/b.txt", "old/new.txt")

	f.remove(f.docs)
	f.wantReport(f.sync(), AddReport{})
}
