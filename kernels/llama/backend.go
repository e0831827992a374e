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

const cpuPrefix, cpuSuffix = "libggml-cpu-", ".so"

// Backends belong to the process: the first library folder to be loaded stays.
var backends struct {
	once sync.Once
	dir  string
	cpu  string // its name
	path string // and its library, if it has one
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
			b.path, b.err = loadBestCPU(dir)
		}
		if b.path != "" {
			b.cpu = strings.TrimSuffix(strings.TrimPrefix(filepath.Base(b.path), cpuPrefix), cpuSuffix)
			if own := capi.KernelsName(b.path); own != "" {
				b.cpu += "+" + own
			}
		}
		capi.Init()
	})
	return b.cpu, b.err
}

// loadBestCPU returns the library that it loaded, or "" if none can run here.
func loadBestCPU(dir string) (string, error) {
	base := "libggml-base.so.0"
	if runtime.GOOS == "darwin" {
		base = "libggml-base.0.dylib"
	}
	if err := capi.LoadBase(filepath.Join(dir, base)); err != nil {
		return "", fmt.Errorf("loading the native libraries (`make build` makes them again): %w", err)
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	best, bestScore := "", 0
	for _, f := range files {
		if name := f.Name(); strings.HasPrefix(name, cpuPrefix) && strings.HasSuffix(name, cpuSuffix) {
			if score := capi.BackendScore(filepath.Join(dir, name)); score > bestScore {
				best, bestScore = filepath.Join(dir, name), score
			}
		}
	}
	if best == "" {
		return "", nil
	}
	if err := capi.LoadBackend(best); err != nil {
		return "", fmt.Errorf("loading %s: %w", best, err)
	}
	return best, nil
}

// Spin does int8 multiply-adds on one core, as fast as it can and without
// touching memory, and returns how many. It returns 0 until a model has been
// loaded, and on a backend without Gloss's own kernels.
func Spin(rounds int64) int64 {
	if backends.path == "" {
		return 0
	}
	return capi.Spin(backends.path, rounds)
}
