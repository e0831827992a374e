package keyword

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	bleve "github.com/blevesearch/bleve_index_api"
)

// Check verifies the index's files, and returns the IDs of its passages in order.
// Damage is an error that wraps ErrUnusable.
func (x *Index) Check(ctx context.Context) (ids []int64, state State, err error) {
	x.verified.Clear()
	err = x.read(ctx, func(r bleve.IndexReader, s State) error {
		state = s
		all, err := r.DocIDReaderAll()
		if err != nil {
			return err
		}
		defer all.Close()
		for {
			internal, err := all.Next()
			if internal == nil || err != nil {
				return err
			}
			name, err := r.ExternalID(internal)
			if name == spacer {
				continue
			}
			id, bad := strconv.ParseInt(name, 10, 64)
			if err != nil || bad != nil {
				return ErrUnusable
			}
			ids = append(ids, id)
		}
	})
	slices.Sort(ids)
	return ids, state, err
}

// verify compares a segment with the checksum that ends it, which bleve writes and never
// reads. It does so once, and again if the file is written to.
func (x *Index) verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w: %v", ErrUnusable, err)
	}
	defer file.Close()
	now, err := file.Stat()
	if err != nil {
		return err
	}
	if then, ok := x.verified.Load(path); ok && os.SameFile(now, then.(fs.FileInfo)) && now.ModTime().Equal(then.(fs.FileInfo).ModTime()) {
		return nil
	}
	sum, written := crc32.NewIEEE(), uint32(0)
	if _, err = io.CopyN(sum, file, now.Size()-crc32.Size); err == nil {
		err = binary.Read(file, binary.BigEndian, &written)
	}
	if err != nil || written != sum.Sum32() {
		return fmt.Errorf("%w: %s fails its checksum", ErrUnusable, filepath.Base(path))
	}
	x.verified.Store(path, now)
	return nil
}
