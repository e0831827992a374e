package llama

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/gloss/gloss/kernels/llama/internal/capi"
)

// NoBackend names the plain kernels inside the executable, which serve when no
// backend library suits the CPU or none was found.
const NoBackend = "none"

// Backends belong to the process: the first library folder to be loaded stays.
var backends struct {
	once sync.Once
	dir  string
	cpu  string
	err  error
}

// SetLog sends llama.cpp's log to w. By default it is dropped.
func SetLog(w io.Writer) { capi.SetLog(w) }

// loadBackends loads the CPU backend in dir that suits this machine best, and
// returns its name. With an empty dir it loads none.
func loadBackends(dir string) (string, error) {
	b := &backends
	b.once.Do(func() {
		b.dir, b.cpu = dir, NoBackend
		if dir != "" {
			b.cpu, b.err = loadBestCPU(dir)
		}
		capi.Init()
	})
	return b.cpu, b.err
}

func loadBestCPU(dir string) (string, error) {
	base := "libggml-base.so.0"
	if runtime.GOOS == "darwin" {
		base = "libggml-base.0.dylib"
	}
	if err := capi.LoadBase(filepath.Join(dir, base)); err != nil {
		return "", fmt.Errorf("loading the native libraries (`make build` makes them again): %w", err)
	}
	const prefix, suffix = "libggml-cpu-", ".so"
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	best, bestScore := "", 0
	for _, f := range files {
		if name := f.Name(); strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix) {
			if score := capi.BackendScore(filepath.Join(dir, name)); score > bestScore {
				best, bestScore = name, score
			}
		}
	}
	if best == "" {
		return NoBackend, nil
	}
	if err := capi.LoadBackend(filepath.Join(dir, best)); err != nil {
		return "", fmt.Errorf("loading %s: %w", filepath.Join(dir, best), err)
	}
	return best[len(prefix) : len(best)-len(suffix)], nil
}
