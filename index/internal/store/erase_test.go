package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// SQLite moves rows between pages as their neighbours come and go, and leaves copies behind.
func TestScrubErasesRowsThatMovedBetweenPages(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path, random := filepath.Join(t.TempDir(), "db"), rand.New(rand.NewPCG(1, 2))
	must(Create(t.Context(), path, func(tx *Tx) error { return tx.exec("CREATE TABLE notes (id INTEGER PRIMARY KEY, text)") }))
	s, err := Open(path)
	must(err)
	defer s.Close()
	held := map[string]bool{}
	must(s.Write(t.Context(), func(tx *Tx) error {
		var keys []string
		for _, n := range random.Perm(10_000) {
			key := fmt.Sprintf("qq%04dqq", n)
			keys, held[key] = append(keys, strings.Repeat(key, 1+random.IntN(1<<random.IntN(8)))), true
			must(tx.exec("INSERT INTO notes VALUES (?, ?)", n, keys[len(keys)-1]))
		}
		for _, key := range keys[:5000] {
			delete(held, key[:8])
			must(tx.exec("DELETE FROM notes WHERE id = ?", key[2:6]))
		}
		return nil
	}))
	traces := func() (n int) {
		data, err := os.ReadFile(path)
		must(err)
		for _, key := range regexp.MustCompile(`qq\d{4}qq`).FindAll(data, -1) {
			if !held[string(key)] {
				n++
			}
		}
		return n
	}
	_, err = s.db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	if must(err); traces() == 0 {
		t.Fatal("secure_delete has left nothing to erase")
	}
	must(s.Scrub(t.Context()))
	must(s.Read(t.Context(), func(tx *Tx) error {
		faults, _ := tx.Structure()
		rows, err := all(tx, column[string], "SELECT text FROM notes")
		if n := traces(); n > 0 || len(faults) > 0 || len(rows) != len(held) {
			t.Errorf("%d traces, %d of %d rows, and the faults %q", n, len(rows), len(held), faults)
		}
		return err
	}))
}
