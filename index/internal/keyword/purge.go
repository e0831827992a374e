package keyword

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/blevesearch/bleve/v2/document"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	bleve "github.com/blevesearch/bleve_index_api"
)

// spacer is the ID of a document without terms, which is no passage. bleve merges nothing
// in an index of one segment, so Purge writes it to make a second.
const spacer = "spacer"

// eachAlone has bleve write anew each segment that has deletions, and leave the others.
var eachAlone = mergeplan.MergePlanOptions{
	MaxSegmentSize: mergeplan.MaxSegmentSizeLimit, SegmentsPerMergeTask: 1,
	CalcBudget: func(int64, int64, *mergeplan.MergePlanOptions) int { return 0 },
}

// Purge takes the terms of removed passages out of the index's files: bleve only marks a
// passage as deleted. It costs as much as the segments that held them.
func (x *Index) Purge(ctx context.Context) error {
	files, clean, err := x.Files(ctx)
	if err == nil && !clean {
		err = x.open(ctx, false, func(s *scorch.Scorch) error { return rewrite(ctx, s) })
		if err == nil {
			files, clean, err = x.Files(ctx)
		}
	}
	if err != nil {
		return err
	} else if !clean {
		return ErrUnusable
	}
	// bleve deletes the files of earlier snapshots in its own time.
	all, err := os.ReadDir(x.dir)
	for _, entry := range all {
		if path := filepath.Join(x.dir, entry.Name()); err == nil && !slices.Contains(files, path) {
			err = os.RemoveAll(path)
		}
	}
	return err
}

func rewrite(ctx context.Context, s *scorch.Scorch) error {
	var state State
	batch := bleve.NewBatch()
	err := snapshot(s, func(r bleve.IndexReader, now State) error {
		if state = now; len(segments(r)) == 1 {
			batch.Update(document.NewDocument(spacer))
		}
		return nil
	})
	if err == nil {
		err = commit(s, batch, state)
	}
	if err == nil {
		err = merge(ctx, s, &eachAlone)
	}
	if err != nil {
		return err
	}
	return commit(s, bleve.NewBatch(), state) // it waits until the merges are on the disk
}

// Files returns the files that make up the index now, and whether they are free of removed passages.
func (x *Index) Files(ctx context.Context) (paths []string, clean bool, err error) {
	err = x.read(ctx, func(r bleve.IndexReader, _ State) error {
		paths, clean = []string{filepath.Join(x.dir, rootFile)}, true
		for _, s := range segments(r) {
			paths, clean = append(paths, pathOf(s)), clean && s.LiveSize() == s.FullSize()
		}
		return nil
	})
	return paths, clean, err
}

func segments(r bleve.IndexReader) []*scorch.SegmentSnapshot {
	return r.(*scorch.IndexSnapshot).Segments()
}

func pathOf(s *scorch.SegmentSnapshot) string {
	return s.Segment().(interface{ Path() string }).Path()
}
