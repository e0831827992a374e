package index

import (
	"fmt"
	"io/fs"
	"os"
	"sync"

	"github.com/gloss/gloss/index/internal/store"
	"github.com/gloss/gloss/index/internal/vector"
)

// A vectorCache holds the vectors in memory from the first search that needs them.
type vectorCache struct {
	mu     sync.Mutex
	of     *store.Store
	latest *vectorTable
}

// A vectorTable is the vectors of one generation. It never changes.
type vectorTable struct {
	generation int64
	embedder   string
	dims       int
	set        vector.Set
	live       []int         // the rows that some passage has
	passages   [][]int64     // by row
	rowOf      map[int64]int // by passage
	graph      *graphCache   // shared by the tables whose sets extend one another
}

// load returns the table of tx's generation. It reads only the vectors that are new.
func (c *vectorCache) load(tx *store.Tx) (*vectorTable, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := c.latest
	if c.of != tx.Store {
		c.of, old = tx.Store, nil
	}
	if old != nil && old.generation == tx.Generation {
		return old, nil
	}
	stats, err := tx.VectorStats()
	if err != nil {
		return nil, err
	}
	t := &vectorTable{generation: tx.Generation, embedder: tx.Embedder, dims: stats.Dims, graph: new(graphCache)}
	newer := old == nil || old.generation < t.generation
	// Vectors that were removed stay in the set, until they are half of it.
	if old != nil && newer && old.embedder == t.embedder && old.set.Len() <= 2*stats.Count {
		t.set, t.graph = old.set, old.graph
	}
	if err := loadVectors(tx, &t.set, stats.Count); err != nil {
		return nil, err
	}
	embeddings, err := tx.Embeddings()
	if err != nil {
		return nil, err
	}
	t.passages, t.rowOf = make([][]int64, t.set.Len()), make(map[int64]int, len(embeddings))
	for _, e := range embeddings {
		if row, ok := t.set.Row(e.Vector); ok {
			t.passages[row], t.rowOf[e.Passage] = append(t.passages[row], e.Passage), row
		}
	}
	for row, ids := range t.passages {
		if len(ids) > 0 {
			t.live = append(t.live, row)
		}
	}
	if newer {
		c.latest = t
	}
	return t, nil
}

// loadVectors appends to set those of the store's n vectors that are past its last.
func loadVectors(tx *store.Tx, set *vector.Set, n int) error {
	return tx.EachVector(set.Last(), func(id int64, v []float32) error {
		if !store.IsUnit(v) {
			return tx.Store.Damage(fmt.Errorf("vector %d is not of unit length", id))
		} else if err := set.Append(id, v, n); err != nil {
			return tx.Store.Damage(err)
		}
		return nil
	})
}

// A graphCache holds the graph until its file is replaced.
type graphCache struct {
	mu    sync.Mutex
	file  fs.FileInfo
	rows  int // in the set that graph was loaded for
	graph *vector.Graph
}

// load returns the graph for set, or nil if the exact scan has to do.
func (c *graphCache) load(path string, set *vector.Set) (*vector.Graph, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	file, err := os.Stat(path)
	if err != nil || set.Len() < c.rows {
		return nil, nil
	}
	if c.file == nil || !file.ModTime().Equal(c.file.ModTime()) || file.Size() != c.file.Size() {
		graph, err := vector.LoadGraph(path, set)
		if err != nil {
			return nil, err
		}
		c.file, c.rows, c.graph = file, set.Len(), graph
	}
	return c.graph, nil
}
