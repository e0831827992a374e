package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

//go:embed schema.sql
var schema string

// The ways to open a database. The last two write nothing, where even a reader would create the
// log and its index: one is for a database without a log, and one reads the log into memory.
const (
	live      = "mode=rw&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=synchronous(NORMAL)&_pragma=cache_size(-32000)"
	frozen    = "mode=ro&immutable=1"
	frozenLog = "mode=ro&vfs=unix-none&_pragma=locking_mode(EXCLUSIVE)"
)

// Create puts a database at path that holds what fill writes, in one step, so that no reader
// sees half of one. SQLite gives its log the same permissions.
func Create(ctx context.Context, path string, fill func(*Tx) error) error {
	fresh := path + ".new"
	if err := errors.Join(removeLog(fresh), os.RemoveAll(fresh), os.WriteFile(fresh, nil, 0o600)); err != nil {
		return err
	}
	s, err := connect(fresh, "")
	if err != nil {
		return err
	}
	// No reader of a database that stood here before has seen this generation.
	_, err = s.db.Exec(fmt.Sprintf("%s UPDATE state SET generation = %d; PRAGMA user_version = %d;", schema, time.Now().UnixMicro(), format))
	if err = s.explain(err); err == nil {
		err = s.Write(ctx, fill)
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return err
	}
	if err := removeLog(path); err != nil {
		return err
	}
	return os.Rename(fresh, path)
}

func removeLog(path string) error {
	return errors.Join(os.RemoveAll(path+"-wal"), os.RemoveAll(path+"-shm"))
}

// Open opens the database at path. On a disk that is full or read-only, it can still be read.
// The error is fs.ErrNotExist if there is none.
func Open(path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	logged := logSize(path) > 0
	if logged || unix.Access(filepath.Dir(path), unix.W_OK) == nil {
		if s, err := open(path, live); !errors.Is(err, ErrStorage) {
			return s, err
		}
	}
	if logged {
		return open(path, frozenLog)
	}
	return open(path, frozen)
}

func open(path, options string) (*Store, error) {
	s, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	var found, tables int
	switch err = s.db.QueryRow("SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version").Scan(&found, &tables); {
	case isDamage(err):
		err = BeyondRepair(path, err)
	case err != nil:
		err = s.explain(err)
	case found == 0 && tables == 0:
		err = BeyondRepair(path, errors.New("it is empty"))
	case found > format:
		err = fmt.Errorf("%s has format %d and this Gloss reads format %d; upgrade Gloss, or choose another folder with --index", path, found, format)
	case found < 1:
		err = fmt.Errorf("%s is not a Gloss index; move it away, or choose another folder with --index", path)
	default:
		return s, nil
	}
	return nil, errors.Join(err, s.Close())
}

func connect(path, options string) (_ *Store, err error) {
	s := &Store{
		home: strings.TrimSuffix(path, filepath.Base(path)), path: path, frozen: options == frozen || options == frozenLog,
		uri: (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String(), logSize: logSize(path),
	}
	if s.file, err = os.Stat(path); err == nil {
		s.db, err = sql.Open("sqlite", s.uri)
	}
	return s, err
}

func logSize(path string) int64 {
	if log, err := os.Stat(path + "-wal"); err == nil {
		return log.Size()
	}
	return 0
}

// Outdated reports whether the database must be opened again: another stands at its path,
// or it could not be written and now can, or has been.
func (s *Store) Outdated() bool {
	now, err := os.Stat(s.path)
	return err != nil || !os.SameFile(now, s.file) ||
		s.frozen && (Hindrance(s.dir()) == nil || !now.ModTime().Equal(s.file.ModTime()) || logSize(s.path) != s.logSize)
}

// KeepPrivate makes the database its owner's alone.
func (s *Store) KeepPrivate() {
	for _, path := range []string{s.path, s.path + "-wal", s.path + "-shm"} {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			os.Chmod(path, info.Mode().Perm()&0o700) // a file system such as FAT has no permissions to change
		}
	}
}
