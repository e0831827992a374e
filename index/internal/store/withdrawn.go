package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
)

// PathKey returns the hash by which a withdrawn path is known.
func PathKey(path string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(path))) }

// A Withdrawal is a file or folder that the user has removed from under a root.
type Withdrawal struct {
	Key  string // its PathKey
	Hash string // of a file's content; a folder's is empty
	// Root is the PathKey of the root under which it was last seen, and Stamp a file's size and
	// mtime then. Both are empty once it has been missed.
	Root, Stamp string
}

// Withdrawn returns all Withdrawals, by Key.
func (t *Tx) Withdrawn() (map[string]Withdrawal, error) {
	var w Withdrawal
	all := map[string]Withdrawal{}
	query := "SELECT path, content, coalesce(root, ''), coalesce(stamp, '') FROM withdrawn LEFT JOIN sightings USING (path)"
	return all, t.each(query, nil, []any{&w.Key, &w.Hash, &w.Root, &w.Stamp}, func() error {
		all[w.Key] = w
		return nil
	})
}

// Withdraw records w.
func (t *Tx) Withdraw(w Withdrawal) error {
	return errors.Join(t.exec("INSERT OR REPLACE INTO withdrawn VALUES (?, ?)", w.Key, w.Hash),
		t.exec("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?)", w.Key, w.Root, w.Stamp))
}

// Restore undoes Withdraw.
func (t *Tx) Restore(key string) error { return t.exec("DELETE FROM withdrawn WHERE path = ?", key) }
