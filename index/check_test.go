package index

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestCheckFindsDamageAndRepairMendsIt(t *testing.T) {
	execute := func(statement string) func(*fixture) {
		return func(f *fixture) {
			db, err := sql.Open("sqlite", "file:"+filepath.Join(f.dir, databaseFile))
			must(t, err)
			_, err = db.Exec(statement)
			must(t, errors.Join(err, db.Close()))
		}
	}
	flip := func(pattern string) func(*fixture) {
		return func(f *fixture) {
			paths, _ := filepath.Glob(f.path(pattern))
			for _, path := range paths {
				data, err := os.ReadFile(path)
				must(t, err)
				data[len(data)/3] ^= 1
				must(t, os.WriteFile(path, data, 0o600))
			}
		}
	}
	for _, c := range []struct {
		part   string
		damage func(*fixture)
	}{
		{"keywords", flip(keywordDir + "/*.zap")},
		{"keywords", func(f *fixture) { must(t, os.RemoveAll(f.path(keywordDir))) }},
		{"graph", flip(graphFile)},
		{"vectors", execute("UPDATE vectors SET data = zeroblob(512) WHERE id = 1")},
		{"passages", execute("UPDATE passages SET text = 'omega' WHERE id = 1")},
		{"passages", execute("DELETE FROM passages WHERE id = 1")},
		{"documents", execute("UPDATE documents SET text = 'omega' WHERE id = 1")},
		{"documents", execute("UPDATE documents SET marks = '[' WHERE id = 1")},
		{"database", execute("INSERT INTO names VALUES ('x', 9, 9, 0, 9)")},
	} {
		f := newFixture(t, map[string]string{"a.txt": "alpha pump", "b.md": "---\ndate: 2024-01-02\n---\n# B\nbeta pump"})
		f.Index = f.open(t.TempDir(), Options{Embedder: f.embedder, GraphThreshold: 1})
		f.add()
		if faults, err := f.Check(t.Context(), nil); len(faults) > 0 || err != nil {
			t.Fatalf("a sound index has %+v, %v", faults, err)
		}
		c.damage(f)
		found, left, err := f.Repair(t.Context(), nil)
		if err != nil || len(left) > 0 || !slices.ContainsFunc(found, func(f Fault) bool { return f.Part == c.part }) {
			t.Errorf("%s: found %+v, left %+v, %v", c.part, found, left, err)
		}
		f.wantFound("alpha", "a.txt")
		f.wantFoundIn(Scope{}, Vector, "pump", "a.txt", "b.md")
	}
}
