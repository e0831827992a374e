// Package state keeps what belongs to an index and must not travel with it: its server's tokens,
// the audit log, corrections, and evaluations that are not finished. All of it is its owner's alone.
package state

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/gofrs/flock"

	"github.com/gloss/gloss/internal/private"
)

// Evaluations is the folder, within a Folder, of the runs that were given none.
const Evaluations = "eval"

// Folder holds one index's state.
type Folder string

// Of returns the state of the index in a folder, which is given as an absolute path.
func Of(index string) Folder {
	own := filepath.Join(xdg.StateHome, "gloss", fmt.Sprintf("%.8x", sha256.Sum256([]byte(index))))
	return Folder(cmp.Or(os.Getenv("GLOSS_STATE"), own))
}

// Path returns that of one of the state's files.
func (f Folder) Path(name string) string { return filepath.Join(string(f), name) }

// Read returns a file of the state, or nil if it is missing.
func (f Folder) Read(name string) ([]byte, error) {
	data, err := os.ReadFile(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Update replaces a file of the state atomically. A missing file is nil.
func (f Folder) Update(name string, change func([]byte) ([]byte, error)) error {
	return f.locked(func() error {
		data, err := f.Read(name)
		if err == nil {
			data, err = change(data)
		}
		if err != nil {
			return err
		}
		return private.WriteFile(f.Path(name), data)
	})
}

// locked lets one goroutine of one process write at a time.
func (f Folder) locked(write func() error) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	lock := flock.New(f.Path("lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return write()
}
