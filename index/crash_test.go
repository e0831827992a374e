package index

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const doomedVariable = "GLOSS_TEST_DOOMED"

// A doomed is a writer in another process, which is killed or whose disk fills up.
type doomed struct {
	Dir                       string
	Add, Remove, Pack, Unpack string // with none of these, it syncs
	Events                    int    // if not 0, the kill comes after so many reports of progress,
	Delay                     time.Duration
	After                     time.Duration // if not 0, the kill comes so long after its start
	FileSize                  uint64        // if not 0, no file can grow past it
}

func TestMain(m *testing.M) {
	var d doomed
	if json.Unmarshal([]byte(os.Getenv(doomedVariable)), &d) == nil {
		began := time.Now()
		fmt.Println(d.work(), time.Since(began))
		return
	}
	// The command line may override these.
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "8")
	flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func (d doomed) work() error {
	if d.FileSize > 0 {
		syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: d.FileSize, Max: d.FileSize})
	}
	x, err := Open(d.Dir, Options{Embedder: &fakeEmbedder{name: "fake", limit: 256}, GraphThreshold: 1})
	if err != nil {
		return err
	}
	die := func() { syscall.Kill(os.Getpid(), syscall.SIGKILL) }
	if d.After > 0 {
		time.AfterFunc(d.After, die)
	}
	progress := func(Progress) {
		if d.Events--; d.Events == 0 && d.Delay == 0 {
			die()
		} else if d.Events == 0 {
			time.AfterFunc(d.Delay, die)
		}
	}
	switch ctx := context.Background(); {
	case d.Add != "":
		_, err = x.Add(ctx, AddRequest{Paths: []string{d.Add}, OnProgress: progress})
	case d.Remove != "":
		_, err = x.Remove(ctx, []string{d.Remove}, progress)
	case d.Pack != "":
		_, err = x.Pack(ctx, PackRequest{Path: d.Pack, OnProgress: progress})
	case d.Unpack != "":
		file, _ := os.Open(d.Unpack)
		err = x.Unpack(ctx, UnpackRequest{Pack: file, Verified: func() error { return nil }, OnProgress: progress})
	default:
		_, err = x.Sync(ctx, nil, progress)
	}
	return err
}

// doom returns what the writer said, which is nothing if it was killed.
func (f *fixture) doom(d doomed) string {
	d.Dir = f.dir
	encoded, _ := json.Marshal(d)
	command := exec.CommandContext(f.Context(), os.Args[0])
	command.Env = append(os.Environ(), doomedVariable+"="+string(encoded), "TMPDIR="+f.TempDir())
	said, _ := command.Output()
	return string(said)
}

// observe returns all that a reader can tell, with ties in no order.
func (f *fixture) observe() map[string]any {
	seen := map[string]any{"counts": f.counts()}
	for _, file := range f.status().Files {
		seen[file.Path] = file
	}
	for _, mode := range []Mode{Keyword, Vector} {
		for _, h := range f.search(word(1)+" "+word(7), mode) {
			for _, s := range f.sources(h.Passage) {
				seen[fmt.Sprint(mode, s)] = math.Round(h.Score * 1e5)
			}
		}
	}
	return seen
}

// differsFromFresh compares the index with one that is made now, of the files that are not excluded.
func (f *fixture) differsFromFresh(excluded ...string) error {
	if faults, err := f.Check(f.Context(), nil); len(faults) > 0 || err != nil {
		return fmt.Errorf("the check found %+v, %v", faults, err)
	}
	fresh := *f
	fresh.Index = f.open(f.TempDir(), Options{Embedder: f.embedder})
	fresh.addWith(AddRequest{Paths: []string{f.docs}, Excludes: excluded})
	if got, want := f.observe(), fresh.observe(); !reflect.DeepEqual(got, want) {
		return fmt.Errorf("the index has\n%v\nand a fresh one\n%v", got, want)
	}
	return nil
}

func TestAnySeriesEqualsAFreshIndex(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		f := newFixture(t, map[string]string{"keep.txt": word(1)})
		restart := func(*rapid.T) {
			f.Close()
			f.Index = f.open(f.dir, Options{Embedder: f.embedder, GraphThreshold: 1})
		}
		restart(r)
		f.add()
		names := rapid.SampledFrom([]string{"a.md", "b.md", "c.txt", "sub/a.md", "sub/d.txt", "e.jsonl"})
		removed, edits := map[string]bool{}, 0
		kill := func(r *rapid.T, d doomed) {
			d.Events, d.Delay = rapid.IntRange(1, 8).Draw(r, "events"), time.Duration(rapid.IntRange(0, 30).Draw(r, "ms"))*time.Millisecond
			f.doom(d)
		}
		indexed := func(name string) bool {
			return slices.ContainsFunc(f.status().Files, func(s FileStatus) bool { return s.Path == f.doc(name) })
		}
		write := func(r *rapid.T) {
			name, text := names.Draw(r, "name"), ""
			for _, n := range rapid.SliceOfN(rapid.IntRange(0, 40), 1, 12).Draw(r, "sentences") {
				text += strings.Repeat(word(n%9)+" "+word(n)+" ", n) + []string{". ", ".\n\n", "\n\n## " + word(n) + "\n"}[n%3]
			}
			if edits++; name == "e.jsonl" && edits%3 > 0 {
				text = record("same", "", word(7)) + record(word(edits), "", text)
			}
			f.write(name, text+strings.Repeat("\n", edits)) // so that no file passes for one that was removed
		}
		r.Repeat(map[string]func(*rapid.T){
			"write": write, "edit": write, "restart": restart,
			"delete": func(r *rapid.T) { os.Remove(f.doc(names.Draw(r, "name"))) },
			"move": func(r *rapid.T) {
				if from := names.Draw(r, "from"); !removed[from] {
					os.Rename(f.doc(from), f.doc(names.Draw(r, "to")))
				}
			},
			"sync": func(*rapid.T) { f.sync(); f.search(word(1), Hybrid) },
			"add": func(*rapid.T) {
				f.add()
				maps.DeleteFunc(removed, func(name string, _ bool) bool { return indexed(name) })
			},
			"killed sync": func(r *rapid.T) { kill(r, doomed{}) },
			"remove": func(r *rapid.T) {
				name := names.Draw(r, "name")
				if f.sync(); !indexed(name) {
					return
				}
				if removed[name] = true; rapid.Bool().Draw(r, "killed") {
					kill(r, doomed{Remove: f.doc(name)})
				} else {
					f.remove(f.doc(name))
				}
			},
		})
		f.sync()
		var excluded []string
		for name := range removed {
			excluded = append(excluded, "/"+name)
		}
		if err := f.differsFromFresh(excluded...); err != nil {
			r.Fatal(err)
		}
	})
}

func manyFiles(t *testing.T) *fixture {
	f := newFixture(t, nil)
	for i := range 500 {
		f.write(fmt.Sprintf("%03d.txt", i), strings.Repeat(word(i%9)+" "+word(i)+". ", 20+i%200))
	}
	return f
}

func TestKillsWhileAddingLoseNoFinishedWork(t *testing.T) {
	f, last := manyFiles(t), Counts{}
	for i, events := range []int{1, 120, 330, 480, 501, 503, 505} {
		if said := f.doom(doomed{Add: f.docs, Events: events, Delay: time.Duration(i) * time.Millisecond}); said != "" {
			t.Fatalf("the writer lived to say %q", said)
		}
		now := f.counts()
		if faults, err := f.Check(t.Context(), nil); len(faults) > 0 || err != nil || now.Files < last.Files || now.Vectors < last.Vectors {
			t.Fatalf("after %d events: %+v, %v; %+v became %+v", events, faults, err, last, now)
		}
		last = now
	}
	if r := f.add(); last.Vectors == 0 || r.Passages != 0 || r.Embedded > last.Passages-last.Vectors {
		t.Errorf("work was repeated: %+v after %+v", r, last)
	}
	must(t, f.differsFromFresh())
}

func TestAFullDiskLosesNothing(t *testing.T) {
	f := manyFiles(t)
	for _, size := range []uint64{1, 40 << 10, 300 << 10, 2 << 20} {
		if said := f.doom(doomed{Add: f.docs, FileSize: size}); !strings.Contains(said, "check that the disk has room") {
			t.Errorf("at %d bytes the writer said %q", size, said)
		}
	}
	if r := f.add(); r.Unchanged == 0 {
		t.Errorf("nothing was kept: %+v", r)
	}
	must(t, f.differsFromFresh())
}

func TestManyEditsDoNotSwellTheIndex(t *testing.T) {
	size := func(f *fixture) (bytes int64) {
		f.Close()
		must(t, filepath.Walk(f.dir, func(_ string, info os.FileInfo, err error) error {
			if err == nil {
				bytes += info.Size()
			}
			return err
		}))
		return bytes
	}
	text := func(n int) (s string) {
		for i := range 2000 {
			s += word(2000*n+i) + []string{" ", " ", ". "}[i%3]
		}
		return s + word(1)
	}
	f, fresh := newFixture(t, nil), newFixture(t, map[string]string{"a.txt": text(99)})
	for i := range 100 {
		f.write("a.txt", text(i))
		f.add()
	}
	must(t, f.differsFromFresh())
	if fresh.add(); size(f) > 2*size(fresh) {
		t.Errorf("the index has %d bytes, and a fresh one %d", size(f), size(fresh))
	}
}
