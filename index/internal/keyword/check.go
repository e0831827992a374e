package keyword

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

// Check verifies the index's files, and returns the IDs of its passages in order.
// Damage is an error that wraps ErrUnusable.
func (x *Index) Check(ctx context.Context) (ids []int64, state State, err error) {
	err = x.read(ctx, func(r bleve.IndexReader, s State) error {
		if err := checkSegments(r.(*scorch.IndexSnapshot)); err != nil {
			return err
		}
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

// checkSegments compares each segment with the checksum that ends it, which bleve
// writes and never reads.
func checkSegments(snapshot *scorch.IndexSnapshot) error {
	for _, s := range snapshot.Segments() {
		path := s.Segment().(interface{ Path() string }).Path()
		data, err := os.ReadFile(path)
		if n := len(data) - crc32.Size; err != nil || n < 0 || crc32.ChecksumIEEE(data[:n]) != binary.BigEndian.Uint32(data[n:]) {
			return fmt.Errorf("%w: %s fails its checksum", ErrUnusable, filepath.Base(path))
		}
	}
	return nil
}
