package index

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/internal/private"
)

// unpacked is the set of lines in the index's list of the files that Unpack wrote.
type unpacked map[string]bool

func (x *Index) unpacked() unpacked {
	listed, _ := os.ReadFile(x.path(pack.SumsFile))
	lines := unpacked{}
	for line := range bytes.Lines(listed) {
		lines[string(line)] = true
	}
	return lines
}

// lineOf returns the line that a file in the index's folder would have now.
func (x *Index) lineOf(path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(data)
	return pack.Line(path[len(x.dir)+1:], sum[:])
}

// replaceable refuses an index's folder that holds anything that a person may have put there.
func (x *Index) replaceable() error {
	lines := x.unpacked()
	return filepath.WalkDir(x.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case x.owns(path) && entry.IsDir():
			return fs.SkipDir
		case x.owns(path) || entry.IsDir() || entry.Name() == ".DS_Store" || lines[x.lineOf(path)]:
			return nil
		}
		return fmt.Errorf("unpacking replaces the index's whole folder, and %s is neither the index's nor as a pack left it: move it away, or name another folder with --index", path)
	})
}

// deleteUnpacked deletes, within some paths, the documents that are still as Unpack wrote them, and
// their names. One that a person has edited is theirs.
func (x *Index) deleteUnpacked(paths []string) error {
	lines, gone := x.unpacked(), setOf(paths)
	if len(lines) == 0 {
		return nil
	}
	var folders []string
	err := filepath.WalkDir(x.path(store.Documents), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !gone.holds(path):
		case entry.IsDir():
			folders = append(folders, path)
		case lines[x.lineOf(path)]:
			return os.Remove(path)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, folder := range slices.Backward(folders) {
		os.Remove(folder) // if it is empty
	}
	var kept []string
	for line := range lines {
		if !gone.holds(x.path(pack.NameIn(line))) {
			kept = append(kept, line)
		}
	}
	if len(kept) == len(lines) {
		return nil
	}
	slices.Sort(kept)
	return private.WriteFile(x.path(pack.SumsFile), []byte(strings.Join(kept, "")))
}
