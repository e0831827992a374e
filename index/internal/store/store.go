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
	"os"
	"path/filepath"
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db        *sql.DB
	home      string // its folder, with a final slash
	path, uri string
	frozen    bool // whether it is read without locks, as nothing can be written there

	// These are as they were when it was opened.
	file    os.FileInfo
	logSize int64
}

func (s *Store) dir() string { return filepath.Dir(s.path) }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// A Tx is a snapshot of the database, for one goroutine.
type Tx struct {
	Store      *Store
	tx         *sql.Tx
	prepared   map[string]*sql.Stmt
	format     int
	Generation int64
	Embedder   string // the fingerprint of what made the vectors
	Synced     int64  // the last passage known to be in the keyword index
	ScrubDue   bool   // words that were removed may still be on the disk
}

// Read calls use with a snapshot. Its methods fail once ctx is done.
func (s *Store) Read(ctx context.Context, use func(*Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.explain(err)
	}
	defer tx.Rollback()
	t := &Tx{Store: s, tx: tx, prepared: map[string]*sql.Stmt{}}
	if err = t.one("SELECT generation, embedder, synced, scrub, user_version FROM state, pragma_user_version", nil, &t.Generation, &t.Embedder, &t.Synced, &t.ScrubDue, &t.format); err == nil {
		err = use(t)
	}
	if err != nil {
		return cmp.Or(ctx.Err(), s.explain(err))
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
