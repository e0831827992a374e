package store

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrDamaged is wrapped when the database's bytes are not those that were written.
var ErrDamaged = errors.New("is damaged")

// Damage returns an error that names the database, what is wrong with it, and the remedy.
func (s *Store) Damage(cause error) error {
	return fmt.Errorf("%s %w (%v); run `gloss check --repair`", s.path, ErrDamaged, cause)
}

// BeyondRepair is Damage for a database that no longer tells what was added to it.
func BeyondRepair(path string, cause error) error {
	return fmt.Errorf("%s %w (%v), and no longer tells what was added; delete that file, and add your files or unpack your pack again", path, ErrDamaged, cause)
}

// Hindrance says why nothing can be written in a folder, and what to do, or returns nil.
func Hindrance(dir string) error {
	const leastRoom = 1 << 20
	var disk unix.Statfs_t
	if err := unix.Access(dir, unix.W_OK); err != nil {
		return fmt.Errorf("%s cannot be written (%w); copy the index to a folder that can, and name that with --index", dir, err)
	} else if unix.Statfs(dir, &disk) == nil && disk.Blocks > 0 && disk.Bavail*uint64(disk.Bsize) < leastRoom {
		return Full(dir)
	}
	return nil
}

// Full is the Hindrance of a full disk.
func Full(dir string) error {
	return fmt.Errorf("the disk is full that holds %s; free some space and try again, as nothing is lost", dir)
}

// hasCode reports whether err is SQLite's, with one of some primary result codes.
func hasCode(err error, codes ...int) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, e.Code()&0xff)
}

func isDamage(err error) bool { return hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) }

func isStorage(err error) bool {
	return hasCode(err, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
}

// ErrStorage is wrapped when the disk refuses a read or a write. The error has its remedy.
var ErrStorage = errors.New("the storage failed")

type storageError struct{ error }

func (storageError) Is(target error) bool { return target == ErrStorage }

// explain puts a cause and a remedy in place of SQLite's errors. It passes others through.
func (s *Store) explain(err error) error {
	switch {
	case isDamage(err):
		return s.Damage(err)
	case !isStorage(err):
		return err
	}
	if cause := Hindrance(s.dir()); cause != nil {
		return storageError{cause}
	} else if hasCode(err, sqlite3.SQLITE_FULL) {
		return storageError{Full(s.dir() + " or temporary files")}
	}
	return storageError{fmt.Errorf("%s: %v; check that the disk has room and that the file is yours, and try again", s.path, err)}
}
