package index

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestKillsLoseNothingAndBringNothingBack(t *testing.T) { killAtRandom(t, 10) }

func TestLongKills(t *testing.T) {
	if os.Getenv("GLOSS_TEST_LONG") == "" {
		t.Skip("200 kills are for `make test-long`")
	}
	killAtRandom(t, 200)
}

// killAtRandom kills add, sync, remove, pack and unpack in turn, until so many kills have landed.
func killAtRandom(t *testing.T, kills int) {
	f, target, packs := newFixture(t, nil), newFixture(t, map[string]string{"old.md": "Herons wade."}), t.TempDir()
	random, packed := rand.New(rand.NewPCG(7, 8)), filepath.Join(packs, "a.gloss")
	held := map[string]string{} // each file's own word, by its name
	var erased, removed []string
	write := func(name string) {
		if old, ok := held[name]; ok {
			erased = append(erased, old)
		}
		held[name] = fmt.Sprintf("qq%04dqq", f.writes)
		f.write(name, strings.Repeat(held[name]+" "+word(random.IntN(9))+". ", 1+random.IntN(300)))
	}
	pick := func() string { return slices.Sorted(maps.Keys(held))[random.IntN(len(held))] }
	forget := func(name string) {
		erased = append(erased, held[name])
		delete(held, name)
	}
	for i := range 30 {
		write(fmt.Sprint("first/", i, ".txt"))
	}
	f.add()
	target.add()
	must(t, os.WriteFile(packed, f.pack(), 0o600))

	// A kill comes within the time that the last whole run of its command took.
	took, landed := map[string]time.Duration{}, map[string]int{}
	for total := 0; total < kills; {
		command := []string{"add", "sync", "remove", "pack", "unpack"}[total%5]
		d, victim, name := doomed{}, f, pick()
		switch command {
		case "add":
			d.Add = f.doc(fmt.Sprint("more", f.writes))
			for i := range 3 {
				write(fmt.Sprint(filepath.Base(d.Add), "/", i, ".txt"))
			}
		case "sync":
			must(t, os.Remove(f.doc(name)))
			f.write(filepath.Dir(name)+"/keep.txt", "An empty folder would be taken for an unplugged one.")
			forget(name)
			write(pick())
		case "remove":
			d.Remove = f.doc(name)
		case "pack":
			d.Pack = packed
		case "unpack":
			d.Unpack, victim = packed, target
		}
		if took[command] > 0 {
			d.After = time.Duration(1 + random.Int64N(int64(took[command])))
		}
		if said := victim.doom(d); said == "" {
			landed[command]++
			total++
		} else if rest, ok := strings.CutPrefix(strings.TrimSpace(said), "<nil> "); !ok {
			t.Fatalf("%s: %s", command, said)
		} else {
			took[command], _ = time.ParseDuration(rest)
		}

		if faults, err := victim.Check(t.Context(), nil); len(faults) > 0 || err != nil {
			t.Fatalf("after %+v: %+v, %v", d, faults, err)
		}
		if d.Add != "" {
			f.addWith(AddRequest{Paths: []string{d.Add}})
		}
		if d.Remove != "" && len(f.search(held[name], Keyword)) == 0 {
			forget(name)
			removed = append(removed, "/"+name)
		}
		f.sync()
		target.sync()
		f.wantErased(erased)
		for name, own := range held {
			f.wantFound(own, name)
		}
		// The old pack or the new is whole, and no part of another stays.
		data, err := os.ReadFile(packed)
		if must(t, err); d.Pack != "" {
			must(t, unpack(t, newFixture(t, nil).Index, data))
		}
		for _, dir := range []string{packs, filepath.Dir(target.dir)} {
			if left, _ := os.ReadDir(dir); len(left) != 1 {
				t.Fatalf("after %+v, %s holds %v", d, dir, left)
			}
		}
		if s := target.status(); len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(f FileStatus) bool { return len(f.Problems) > 0 }) {
			t.Fatalf("after %+v, the unpacked index has %+v", d, s)
		}
	}
	must(t, os.WriteFile(packed, f.pack(), 0o600))
	f.wantErased(erased, packs)
	must(t, f.differsFromFresh(removed...))
	t.Logf("kills: %v; %d texts erased, %d files held", landed, len(erased), len(held))
}
