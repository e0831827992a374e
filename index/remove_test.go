package index

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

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
		if all := written(t, f.dir); !strings.Contains(all, "qqsecret runs") || !strings.Contains(all, "term:qqsecret") {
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
		f.wantErased([]string{"qqearlier", "qqsecret", "qqtitl", "qqfield", "qqname"})
		must(t, f.differsFromFresh("3-qqname.md"))
	}
}

func TestARemovedFileThatIsEditedAndRenamedStaysOutOrIsReported(t *testing.T) {
	f := newFixture(t, map[string]string{"keep.txt": "pump keep", "a.txt": "pump a"})
	f.add()
	f.remove(f.doc("a.txt"))
	f.write("a.txt", "pump edited")
	f.sync()
	must(t, os.Rename(f.doc("a.txt"), f.doc("b.txt")))
	f.write("other.txt", "pump other")
	if r := f.sync(); len(r.MaybeRemoved) > 0 {
		t.Errorf("it was followed, and the report is %+v", r)
	}
	f.wantFound("pump", "keep.txt", "other.txt")

	f.write("b.txt", "pump edited again")
	must(t, os.Rename(f.doc("b.txt"), f.doc("c.txt")))
	if r := f.sync(); !slices.Equal(r.MaybeRemoved, []string{f.doc("c.txt")}) {
		t.Errorf("the report is %+v", r)
	}
	f.write("later.txt", "pump later")
	if r := f.sync(); len(r.MaybeRemoved) > 0 {
		t.Errorf("it was reported again: %+v", r)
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
