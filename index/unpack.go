package index

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gloss/gloss/index/internal/pack"
	"github.com/gloss/gloss/index/internal/store"
)

// An UnpackRequest is a pack, and what to do with its models.
type UnpackRequest struct {
	Pack io.Reader
	Size int64
	// Models is the folder that the models' folders are written into. Once all is verified, and
	// before the index is switched, Verified is called to take them from there.
	Models     func() (string, error)
	Verified   func() error
	OnProgress func(Progress)
}

// Unpack replaces the index with a pack's, in one step once all of it is verified. Readers
// in any process go on with the new one.
func (x *Index) Unpack(ctx context.Context, req UnpackRequest) error {
	w := x.newWriter(AddRequest{OnProgress: req.OnProgress})
	lock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := x.replaceable(); err != nil {
		return err
	}
	parent, prefix := filepath.Dir(x.dir), "."+filepath.Base(x.dir)+".unpacking-"
	beside, _ := os.ReadDir(parent)
	for _, e := range beside {
		if strings.HasPrefix(e.Name(), prefix) { // a kill left it
			os.RemoveAll(filepath.Join(parent, e.Name()))
		}
	}
	staged, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return fmt.Errorf("a pack is unpacked beside the index, in %s: %w", parent, cause(err))
	}
	defer os.RemoveAll(staged)
	sums, err := pack.Read(ctx, req.Pack, func(name string) (string, error) {
		switch top, rest, _ := strings.Cut(name, "/"); {
		case top == packedModels && strings.Contains(rest, "/"):
			dir, err := req.Models()
			return filepath.Join(dir, rest), err
		case slices.Contains([]string{databaseFile, keywordDir, graphFile, store.Documents}, top):
			return filepath.Join(staged, name), nil
		}
		return "", fmt.Errorf("%q does not belong in a pack", name)
	}, bytesOf(StageUnpacking, req.Size, w.req.OnProgress))
	if err == nil {
		err = cmp.Or(store.Adopt(ctx, filepath.Join(staged, databaseFile)), os.WriteFile(filepath.Join(staged, pack.SumsFile), sums, 0o644))
	}
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("the pack is refused, and the index is as it was: %w", err))
	}
	if err := req.Verified(); err != nil {
		return err
	}
	syscall.Sync() // the folders' entries too, against a power cut
	defer syscall.Sync()
	err = pack.Swap(staged, x.dir)
	if entries, _ := os.ReadDir(x.dir); err != nil && len(entries) == 1 {
		// Only the lock is there, so a file system that cannot swap will do.
		err = errors.Join(os.Remove(x.path(lockFile)), syscall.Rename(staged, x.dir))
	}
	if err != nil {
		return fmt.Errorf("%s cannot be replaced in one step (%w): name a new folder with --index", x.dir, err)
	}
	return nil
}

// replaceable refuses an index's folder that holds anything that a person may have put there.
func (x *Index) replaceable() error {
	listed, _ := os.ReadFile(x.path(pack.SumsFile))
	sums := map[string]bool{}
	for line := range bytes.Lines(listed) {
		sums[string(line)] = true
	}
	return filepath.WalkDir(x.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case x.owns(path) && entry.IsDir():
			return fs.SkipDir
		case x.owns(path) || entry.IsDir() || entry.Name() == ".DS_Store":
			return nil
		}
		if data, err := os.ReadFile(path); err == nil {
			if sum := sha256.Sum256(data); sums[pack.Line(path[len(x.dir)+1:], sum[:])] {
				return nil
			}
		}
		return fmt.Errorf("unpacking replaces the index's whole folder, and %s is neither the index's nor as a pack left it: move it away, or name another folder with --index", path)
	})
}
