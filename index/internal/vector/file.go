package vector

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"os"
)

// A graphFile holds links but no vectors, after the SHA-256 of its encoding.
// It is a cache: one that cannot be read is an empty one.
type graphFile struct {
	IDs   []int64 // of the rows that Links speaks of
	Links links
	Lost  int // rows dropped since the links were last made afresh
}

// GraphDamaged reports whether there is a file at path that is no whole graph.
func GraphDamaged(path string) bool {
	_, err := os.Stat(path)
	return err == nil && len(readGraphFile(path).IDs) == 0
}

func readGraphFile(path string) graphFile {
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
		return graphFile{}
	}
	var f graphFile
	if gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&f) != nil {
		return graphFile{}
	}
	return f
}

// write replaces the file in one step. It does not sync: the checksum tells a torn file.
func (f graphFile) write(path string) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(f); err != nil {
		return err
	}
	sum := sha256.Sum256(body.Bytes())
	if err := os.WriteFile(path+".new", append(sum[:], body.Bytes()...), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// linksFor renumbers the links for s and drops the rows that s lacks. A row
// that s has and the file has dropped is left without layers.
func (f graphFile) linksFor(s *Set) (l links, lost int) {
	rows := make([]int32, len(f.IDs))
	covered := 0
	for i, id := range f.IDs {
		if row, ok := s.Row(id); ok {
			rows[i], covered = int32(row), row+1
		} else {
			rows[i] = -1
			lost++
		}
	}
	l = make(links, covered)
	for i, layers := range f.Links {
		if rows[i] < 0 {
			continue
		}
		for layer, list := range layers {
			kept := list[:0]
			for _, to := range list {
				if rows[to] >= 0 {
					kept = append(kept, rows[to])
				}
			}
			layers[layer] = kept
		}
		l[rows[i]] = layers
	}
	return l, f.Lost + lost
}

// UpdateGraph brings the graph at path up to date with n vectors whose highest
// ID is last, calling load only if it is not. When ctx is done it saves the
// links made so far.
func UpdateGraph(ctx context.Context, path string, n int, last int64, load func() (*Set, error)) error {
	f := readGraphFile(path)
	if len(f.IDs) == n && f.IDs[n-1] == last {
		return nil
	}
	s, err := load()
	if err != nil {
		return err
	}
	l, lost := f.linksFor(s)
	// Dropped rows take their links with them, and in the end the paths through the graph.
	if lost > s.Len()/10 {
		l, lost = nil, 0
	}
	l = extend(ctx, s, l)
	return cmp.Or(graphFile{s.ids[:len(l)], l, lost}.write(path), ctx.Err())
}
