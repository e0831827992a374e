package index

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"syscall"
	"testing"
	"time"
)

func (f *fixture) sqlite() *sql.DB {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: f.path(databaseFile)}).String())
	must(f.T, err)
	return db
}

// toFormat1 leaves the index as format 1 had it, with every file read by an older reader. It runs some statements first.
func (f *fixture) toFormat1(statements string) {
	must(f.T, f.Close())
	db := f.sqlite()
	_, err := db.Exec(statements + `ALTER TABLE documents DROP COLUMN blocks; ALTER TABLE passages DROP COLUMN blocks;
		DROP TABLE erased; DROP TABLE sightings; UPDATE files SET extractor = 1; PRAGMA user_version = 1`)
	must(f.T, errors.Join(err, db.Close()))
	f.Index = f.open(f.dir, f.opts)
}

// columns lists the format and the columns of every table.
func (f *fixture) columns() (list string) {
	db := f.sqlite()
	defer db.Close()
	must(f.T, db.QueryRow(`SELECT (SELECT user_version FROM pragma_user_version) || group_concat(concat_ws(' ', t.name, c.name, c.type, c."notnull", c.pk), ', ' ORDER BY t.name, c.cid)
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'`).Scan(&list))
	return list
}

// released returns an index in format 1 that has a tag and a removal, and the columns of a new one.
func released(t *testing.T) (*fixture, string) {
	files := map[string]string{"costs.csv": "Part,Cost\nqqseal,40\n", "removed.txt": "qqremoved"}
	for i := range 30 {
		files[fmt.Sprint(i, ".txt")] = word(i) + " runs"
	}
	f := newFixture(t, files)
	f.addWith(AddRequest{Paths: []string{f.docs}, Tags: []string{"site=mill"}})
	f.remove(f.doc("removed.txt"))
	fresh := f.columns()
	f.toFormat1("")
	return f, fresh
}

func (f *fixture) wantWhole() {
	f.Helper()
	f.wantFoundIn(Scope{Where: map[string][]string{"site": {"mill"}}}, Keyword, "qqseal qqremoved", "costs.csv")
	if rows := f.search("qqseal", Vector)[0].Rows(); len(rows) != 1 || rows[0].Cell(1).Column != "Cost" {
		f.Errorf("the table has the rows %+v", rows)
	}
}

func TestFormat1IsSearchedAsItIsAndMigratedByTheFirstWrite(t *testing.T) {
	f, fresh := released(t)
	old, before := f.columns(), f.observe()
	if f.wantWhole(); f.columns() != old {
		t.Error("a search changed the format")
	}
	if report := f.sync(); report.Embedded != 0 || f.columns() != fresh || old == fresh {
		t.Errorf("the sync did %+v, and left\n%s\nwant\n%s", report, f.columns(), fresh)
	}
	if f.wantWhole(); !reflect.DeepEqual(f.observe()["counts"], before["counts"]) {
		t.Errorf("it had %v, and has %v", before["counts"], f.observe()["counts"])
	}
}

func TestFormat1IsMigratedWithoutItsSources(t *testing.T) {
	f, fresh := released(t)
	must(t, os.RemoveAll(f.docs))
	other := filepath.Join(t.TempDir(), "new.txt")
	must(t, os.WriteFile(other, []byte("qqnew"), 0o600))
	f.addWith(AddRequest{Paths: []string{other}})
	f.sync()
	if f.wantWhole(); f.columns() != fresh {
		t.Errorf("it has %s", f.columns())
	}
}

func TestFormat1IsSearchedOnAReadOnlyDisk(t *testing.T) {
	f, _ := released(t)
	disk := t.TempDir()
	mount(t, disk, "size=8m")
	t.Cleanup(func() { syscall.Unmount(disk, 0) })
	must(t, errors.Join(f.Close(), os.CopyFS(disk, os.DirFS(f.dir))))
	mount(t, disk, "remount,ro")
	f.Index = f.open(disk, f.opts)
	f.wantWhole()
}

func TestAMigrationSurvivesAKill(t *testing.T) {
	f, fresh := released(t)
	random := rand.New(rand.NewPCG(1, 1))
	for wait := time.Millisecond; f.doom(doomed{After: wait}) == ""; wait += time.Duration(random.Int64N(int64(wait / 2))) {
		f.wantWhole()
	}
	if f.wantWhole(); f.columns() != fresh {
		t.Errorf("it has %s", f.columns())
	}
}
