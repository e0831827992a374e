package models

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/dustin/go-humanize"
)

// Missing returns the bytes still to download for the catalogue models among
// specs, and the free disk that fetching them one after another needs at most.
// Paths and other hub names count as nothing.
func (s *Store) Missing(specs ...string) (download, disk int64, err error) {
	var largest int64
	counted := map[string]bool{}
	for _, spec := range specs {
		e, ok := lookup(spec)
		if !ok || counted[e.Name] {
			continue
		}
		counted[e.Name] = true
		m := fromEntry(e)
		if err := s.check(m); err == nil {
			continue
		} else if !errors.Is(err, errAbsent) {
			return 0, 0, fmt.Errorf("%s: %w", e.Name, err)
		}
		size := remaining(m.pinned(), s.incomingDir(m.id))
		download, disk, largest = download+size, disk+e.Size, max(largest, size)
	}
	return download, disk + largest, nil // each model's originals go before the next one's come
}

// CheckDisk returns an error unless need bytes are free where the store is, or
// will be. It creates nothing.
func (s *Store) CheckDisk(need int64) error {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return err
	}
	var stat syscall.Statfs_t
	for err = syscall.Statfs(dir, &stat); errors.Is(err, fs.ErrNotExist); err = syscall.Statfs(dir, &stat) {
		dir = filepath.Dir(dir)
	}
	if err != nil {
		return fmt.Errorf("find the free space in %s: %w; set GLOSS_MODELS to another folder", dir, err)
	}
	if free := stat.Bavail * uint64(stat.Bsize); need > 0 && free < uint64(need) {
		return fmt.Errorf("%s needs %s of free disk, and has %s: make room, or set GLOSS_MODELS to a folder on a larger disk",
			s.Dir, humanize.Bytes(uint64(need)), humanize.Bytes(free))
	}
	return nil
}

// convertedSize estimates, on the high side, what weights of the given size
// become. It takes them to have 16 bits, the smallest that are read.
func convertedSize(quant string, weights int64) int64 {
	if quant == "q4_0" {
		return weights * 2 / 5
	}
	return weights * 9 / 4
}
