package llama

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2"

	"github.com/gloss/gloss/internal/native"
	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

// keptStates bounds the folder. A state takes tens of megabytes.
const keptStates = 32

// stateStore keeps the KV state of fixed prompt prefixes, so that a new process
// loads its instructions instead of reading them. It is only a cache: a file
// that is damaged or cannot be written costs time and nothing else.
type stateStore struct{ dir, key string }

// prefix returns the scheduler's handle on the state of tokens, or nil.
func (s stateStore) prefix(tokens []int32) *sched.Prefix {
	if s.dir == "" || len(tokens) == 0 {
		return nil
	}
	// A state names no model, so its file name must.
	path := filepath.Join(s.dir, fmt.Sprintf("%x.state", sha256.Sum256(fmt.Append(nil, native.Pin, s.key, tokens))))
	return &sched.Prefix{
		Len:  len(tokens),
		Load: func() []byte { return readState(path) },
		Save: func(state []byte) { s.write(path, state) },
	}
}

func readState(path string) []byte {
	data, _ := os.ReadFile(path)
	n := len(data) - crc32.Size
	if n <= 0 || crc32.ChecksumIEEE(data[:n]) != binary.BigEndian.Uint32(data[n:]) {
		return nil
	}
	os.Chtimes(path, time.Time{}, time.Now()) // so that pruning spares it
	return data[:n]
}

func (s stateStore) write(path string, state []byte) {
	os.MkdirAll(s.dir, 0o755)
	renameio.WriteFile(path, binary.BigEndian.AppendUint32(state, crc32.ChecksumIEEE(state)), 0o644)

	var files []os.FileInfo
	entries, _ := os.ReadDir(s.dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && filepath.Ext(e.Name()) == ".state" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range files[min(keptStates, len(files)):] {
		os.Remove(filepath.Join(s.dir, old.Name()))
	}
}
