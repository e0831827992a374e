// Package private writes the files that may hold documents' text. Each is its owner's alone,
// and appears whole or not at all.
package private

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/google/renameio/v2"
)

// Create starts a file that takes path's place when it is closed with CloseAtomicallyReplace.
// Until then it is a hidden part file beside path. Only one may be under way for a path.
func Create(path string) (*renameio.PendingFile, error) {
	Sweep(path)
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o600))
}

// WriteFile replaces the file at path with data.
func WriteFile(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Cleanup()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// part matches renameio's names: a dot, the file's own name, and a random number of 63 bits.
var part = regexp.MustCompile(`^\d{12,19}$`)

// Sweep deletes the part files of path that a kill has left.
func Sweep(path string) {
	dir, prefix := filepath.Dir(path), "."+filepath.Base(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); len(name) > len(prefix) && name[:len(prefix)] == prefix && part.MatchString(name[len(prefix):]) {
			os.Remove(filepath.Join(dir, name))
		}
	}
}
