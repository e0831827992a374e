package index

import (
	"cmp"
	"context"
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
	// An encrypted pack needs one of these. Each identity is a text that holds age's secret keys.
	Passphrase string
	Identities []string
	// Models is the folder that the models' folders are written into. Once all is verified, and
	// before the index is switched, Verified is called to take them from there.
	Models     func() (string, error)
	Verified   func() error
	OnProgress func(Progress)
}

// Unpack replaces the index with a pack's, in one step once all of it is verified. Readers
// in any process go on with the new one.
func (x *Index) Unpack(ctx context.Context, req UnpackRequest) error {
	plain, err := pack.Decrypt(req.Pack, req.Passphrase, req.Identities)
	if err != nil {
		return err
	}
	w := x.newWriter(AddRequest{OnProgress: req.OnProgress})
	lock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := cmp.Or(w.sweep(ctx), x.replaceable()); err != nil {
		return err
	}
	parent := filepath.Dir(x.dir)
	staged, err := os.MkdirTemp(parent, x.stagePrefix())
	if err != nil {
		return fmt.Errorf("a pack is unpacked beside the index, in %s: %w", parent, cause(err))
	}
	defer os.RemoveAll(staged)
	sums, err := pack.Read(ctx, plain, func(name string) (string, fs.FileMode, error) {
		switch top, rest, _ := strings.Cut(name, "/"); {
		case top == packedModels && strings.Contains(rest, "/"):
			dir, err := req.Models()
			return filepath.Join(dir, rest), 0o644, err
		case slices.Contains([]string{databaseFile, keywordDir, graphFile, store.Documents}, top):
			return filepath.Join(staged, name), 0o600, nil
		}
		return "", 0, fmt.Errorf("%q does not belong in a pack", name)
	}, bytesOf(StageUnpacking, req.Size, w.req.OnProgress))
	if err == nil {
		err = w.adopt(ctx, staged, sums)
	}
	if errors.Is(err, syscall.ENOSPC) {
		return fmt.Errorf("the disk is full, and the index is as it was; free some space and unpack again: %w", err)
	} else if err != nil {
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

// stagePrefix starts the name of the folder, beside the index, that a pack is unpacked into.
func (x *Index) stagePrefix() string { return "." + filepath.Base(x.dir) + ".unpacking-" }

// adopt makes an index of a pack's verified files.
func (w *writer) adopt(ctx context.Context, dir string, sums []byte) error {
	if err := cmp.Or(store.Adopt(ctx, filepath.Join(dir, databaseFile)), os.WriteFile(filepath.Join(dir, pack.SumsFile), sums, 0o600)); err != nil {
		return err
	}
	staged, err := Open(dir, Options{})
	if err != nil {
		return err
	}
	defer staged.Close()
	own := staged.newWriter(w.req)
	return own.run(ctx, false, own.checkKeywords)
}
