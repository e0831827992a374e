package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
)

// A File is one file of a repository.
type File struct {
	Name   string // with slashes, from the repository's root
	Size   int64
	SHA256 string
	// GitID is checked when SHA256 is empty: a hub lists no other hash for small files.
	GitID string
}

var errMismatch = errors.New("its checksum is not the expected one")

func (f File) newHash() hash.Hash {
	if f.SHA256 != "" {
		return sha256.New()
	}
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", f.Size)
	return h
}

// Hash is the hash that f is checked against.
func (f File) Hash() string {
	if f.SHA256 != "" {
		return f.SHA256
	}
	return f.GitID
}

func (f File) matches(h hash.Hash) bool { return hex.EncodeToString(h.Sum(nil)) == f.Hash() }

// Verify returns an error unless the file at path is f. It tells onProgress
// the bytes read so far.
func (f File) Verify(ctx context.Context, path string, onProgress func(done int64)) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	if info.Size() != f.Size {
		return fmt.Errorf("%s has %d bytes, and should have %d", path, info.Size(), f.Size)
	}
	h := f.newHash()
	if _, err := digest(ctx, h, in, onProgress); err != nil {
		return err
	}
	if !f.matches(h) {
		return fmt.Errorf("%s: %w", path, errMismatch)
	}
	return nil
}

// digest feeds the rest of in to h, and returns its length.
func digest(ctx context.Context, h hash.Hash, in io.Reader, onProgress func(done int64)) (int64, error) {
	var done int64
	return io.Copy(h, io.TeeReader(in, onWrite(func(n int) error {
		done += int64(n)
		onProgress(done)
		return ctx.Err()
	})))
}
