package index

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// stocked returns a closed index of some files, one of which was removed.
func stocked(t *testing.T) *fixture {
	f := newFixture(t, map[string]string{"removed.txt": "qqsecret"})
	for i := range 60 {
		f.write(fmt.Sprint(i, ".txt"), strings.Repeat(word(i%9)+" "+word(i)+". ", 20+i*9))
	}
	f.add()
	f.remove(f.doc("removed.txt"))
	must(t, f.Close())
	return f
}

// copyTo returns the fixture with a copy of its index.
func (f *fixture) copyTo(dir string) *fixture {
	must(f.T, os.CopyFS(dir, os.DirFS(f.dir)))
	other := *f
	other.Index = f.open(dir, f.opts)
	return &other
}

func overwrite(t *testing.T, path string, change func(data []byte) []byte) {
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, change(data), 0o600))
}

func sizeOf(t *testing.T, path string) int {
	info, err := os.Stat(path)
	must(t, err)
	return int(info.Size())
}

// ranking is a search's hits, with their text.
func (f *fixture) ranking(mode Mode) (string, error) {
	hits, err := f.all().Search(f.Context(), Query{Text: word(1) + " " + word(7), K: 1000, Mode: mode})
	return fmt.Sprint(hits), err
}

func TestDamagedKeywordsAreNamedAndSyncMendsThem(t *testing.T) {
	sound, random := stocked(t), rand.New(rand.NewPCG(3, 4))
	for i := range 24 {
		f := sound.copyTo(t.TempDir())
		want, _ := f.ranking(Keyword) // what a running reader has verified must be verified again
		files, _, err := f.keywords.Files(t.Context())
		must(t, err)
		path := files[0]
		if i%4 > 0 { // a segment that has yet to be merged away may be all but empty
			path = slices.MaxFunc(files[1:], func(a, b string) int { return sizeOf(t, a) - sizeOf(t, b) })
		}
		overwrite(t, path, func(data []byte) []byte {
			if i < 2 {
				return nil
			}
			at := []int{random.IntN(len(data) - 200), len(data) - 200 - random.IntN(100)}[i%2]
			for j := range 200 {
				data[at+j] = byte(random.Uint32())
			}
			return data
		})
		// Much of root.bolt is unused.
		if got, err := f.ranking(Keyword); err != nil || got != want || path != files[0] {
			wantError(t, err, f.path(keywordDir)+": the keyword index is missing, damaged")
			wantError(t, err, "`gloss sync`")
		}
		f.sync()
		if got, err := f.ranking(Keyword); err != nil || got != want {
			t.Errorf("damage %d, after a sync: %v", i, err)
		}
	}
}

func TestADamagedDatabaseIsNamedAndItsRemedyWorks(t *testing.T) {
	const page = 8192
	sound, random := stocked(t), rand.New(rand.NewPCG(5, 6))
	want, _ := sound.copyTo(t.TempDir()).ranking(Hybrid)
	named, repaired := 0, 0
	for i := range 16 {
		f := sound.copyTo(t.TempDir())
		must(t, f.Close())
		overwrite(t, f.path(databaseFile), func(data []byte) []byte {
			at := []int{i, random.IntN(len(data)/page - 2)}[min(i/4, 1)] * page
			clear(data[at : at+2*page])
			return data
		})
		f.Index = f.open(f.dir, f.opts)
		if got, err := f.ranking(Hybrid); err != nil || got != want {
			named++
			wantError(t, err, f.path(databaseFile)+" is damaged")
		}
		found, left, err := f.Repair(t.Context(), nil)
		must(t, err)
		if len(left) > 0 {
			if !strings.Contains(left[0].Detail, "delete that file, and add your files") {
				t.Fatalf("damage %d: found %v, left %v", i, found, left)
			}
			must(t, os.Remove(f.path(databaseFile)))
			f.addWith(AddRequest{Paths: []string{f.docs}, Excludes: []string{"removed.txt"}})
		} else if len(found) > 0 {
			repaired++
		}
		must(t, f.differsFromFresh("removed.txt"))
	}
	if named < 8 || repaired < 8 {
		t.Errorf("%d searches met the damage, and %d repairs mended it", named, repaired)
	}
}

func mount(t *testing.T, dir, options string) {
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", options, "none", dir).CombinedOutput(); err != nil {
		t.Skipf("a small disk cannot be mounted: %s", out)
	}
}

func TestAFullOrReadOnlyDiskIsReadAndPacked(t *testing.T) {
	for _, c := range []struct {
		want   string
		logged bool // whether the last changes are only in the database's log
	}{{"the disk is full", false}, {"the disk is full", true}, {"read-only file system", false}, {"read-only file system", true}} {
		sound, disk := stocked(t), t.TempDir()
		mount(t, disk, "size=8m")
		t.Cleanup(func() { syscall.Unmount(disk, 0) })
		sound.Index = sound.open(sound.dir, sound.opts)
		sound.write("late.txt", "qqlate")
		sound.sync()
		if c.logged { // as a kill leaves a removal
			w := sound.newWriter(AddRequest{})
			w.paths = []string{sound.doc("59.txt")}
			must(t, errors.Join(w.begin(t.Context()), w.write(t.Context(), "", w.withdraw)))
		} else {
			sound.remove(sound.doc("59.txt"))
			must(t, sound.Close())
		}
		f := sound.copyTo(filepath.Join(disk, "index"))
		if must(t, f.Close()); c.logged {
			must(t, errors.Join(os.RemoveAll(f.dir), os.CopyFS(f.dir, os.DirFS(sound.dir)), os.Remove(f.path(databaseFile+"-shm"))))
		}
		filler := filepath.Join(disk, "filler")
		if c.want == "the disk is full" {
			wantError(t, os.WriteFile(filler, make([]byte, 8<<20), 0o600), "no space")
		} else {
			mount(t, disk, "remount,ro")
		}

		f.Index = f.open(f.dir, f.opts)
		f.wantFound("qqlate", "late.txt")
		f.wantFound(word(59))
		_, err := f.Remove(t.Context(), []string{f.doc("1.txt")}, nil)
		wantError(t, err, c.want)
		other, packs := newFixture(t, nil), t.TempDir()
		data := f.pack()
		must(t, errors.Join(unpack(t, other.Index, data), os.WriteFile(filepath.Join(packs, "a.gloss"), data, 0o600)))
		other.wantErased([]string{word(59)}, packs)
		if len(other.search("qqlate", Keyword)) != 1 {
			t.Error("the pack lacks the last change")
		}

		mount(t, disk, "remount,rw")
		os.Remove(filler)
		f.remove(f.doc("1.txt"))
		must(t, errors.Join(f.differsFromFresh("removed.txt", "/59.txt", "/1.txt"), f.Close()))
	}
}
