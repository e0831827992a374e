// Package store keeps the truth of an index in SQLite: files, their text,
// passages, names and vectors.
//
// Readers see snapshots and never wait. The caller makes sure that only one
// goroutine of one process writes at a time.
package store

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // the driver
)

// format is the version of the schema, kept as SQLite's user_version.
const format = 1

//go:embed schema.sql
var schema string

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db   *sql.DB
	home string // its folder, with a final slash
	path string
	file os.FileInfo
}

// Create makes an empty database at path, in one step, so that no reader sees half of one.
func Create(path string) error {
	fresh := path + ".new"
	for _, leftover := range []string{fresh, fresh + "-wal", fresh + "-shm", path + "-wal", path + "-shm"} {
		if err := os.RemoveAll(leftover); err != nil {
			return err
		}
	}
	db, err := connect(fresh, "")
	if err != nil {
		return err
	}
	_, err = db.Exec(fmt.Sprintf("%s PRAGMA user_version = %d;", schema, format))
	if err := errors.Join(err, db.Close()); err != nil {
		return fmt.Errorf("create %s: %w", path, err)
	}
	return os.Rename(fresh, path)
}

// Open opens the database at path. The error is fs.ErrNotExist if there is none.
func Open(path string) (*Store, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	options := "mode=rw&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=synchronous(NORMAL)&_pragma=cache_size(-32000)"
	if _, err := os.Stat(path + "-wal"); err != nil && unix.Access(filepath.Dir(path), unix.W_OK) != nil {
		options = "mode=ro&immutable=1" // even a reader would have to create the log
	}
	db, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	var found int
	switch err = db.QueryRow("PRAGMA user_version").Scan(&found); {
	case err != nil:
		err = fmt.Errorf("read %s: %w; if it is damaged, move the index away and add your files again", path, err)
	case found > format:
		err = fmt.Errorf("%s has format %d and this Gloss reads format %d; upgrade Gloss, or choose another folder with --index", path, found, format)
	case found < format:
		err = fmt.Errorf("%s is not a Gloss index; move it away, or choose another folder with --index", path)
	default:
		return &Store{db, strings.TrimSuffix(path, filepath.Base(path)), path, file}, nil
	}
	return nil, errors.Join(err, db.Close())
}

func connect(path, options string) (*sql.DB, error) {
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
}

// Replaced reports whether another database now stands at the path.
func (s *Store) Replaced() bool {
	now, err := os.Stat(s.path)
	return err == nil && !os.SameFile(now, s.file)
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// A Tx is a snapshot of the database, for one goroutine.
type Tx struct {
	Store      *Store
	tx         *sql.Tx
	prepared   map[string]*sql.Stmt
	Generation int64
	Embedder   string // the fingerprint of what made the vectors
	Synced     int64  // the last passage known to be in the keyword index
	ScrubDue   bool   // words that were removed may still be on the disk
}

// Read calls use with a snapshot. Its methods fail once ctx is done.
func (s *Store) Read(ctx context.Context, use func(*Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	t := &Tx{Store: s, tx: tx, prepared: map[string]*sql.Stmt{}}
	if err = t.one("SELECT generation, embedder, synced, scrub FROM state", nil, &t.Generation, &t.Embedder, &t.Synced, &t.ScrubDue); err == nil {
		err = use(t)
	}
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

// Write commits all that change does or none of it, and raises the generation if it did anything.
func (s *Store) Write(ctx context.Context, change func(*Tx) error) error {
	return s.Read(ctx, func(t *Tx) error {
		var before int64
		if err := t.one("SELECT total_changes()", nil, &before); err != nil {
			return err
		}
		if err := change(t); err != nil {
			return err
		}
		if err := t.exec("UPDATE state SET generation = generation + 1 WHERE total_changes() > ?", before); err != nil {
			return err
		}
		return t.tx.Commit()
	})
}
