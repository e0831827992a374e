package store

import (
	"context"
	"time"
)

// SetScrubDue records whether words that were removed may still be on the disk.
func (t *Tx) SetScrubDue(due bool) error { return t.exec("UPDATE state SET scrub = ?", due) }

// Scrub writes the database anew and empties its log, which leaves no trace of
// deleted rows in either. It waits for readers of earlier snapshots.
//
// secure_delete is not enough: a row that was moved between pages can leave a copy.
func (s *Store) Scrub(ctx context.Context) error {
	if _, err := s.db.ExecContext(ctx, "VACUUM"); err != nil {
		return err
	}
	for {
		var busy, pages, moved int
		if err := s.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
