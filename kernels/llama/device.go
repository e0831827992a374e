package llama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/gloss/gloss/kernels/llama/internal/capi"
)

// Device says where a model should run.
type Device string

// The devices. Auto, like the empty string, takes a GPU if one is there.
const (
	Auto  Device = "auto"
	CPU   Device = "cpu"
	CUDA  Device = "cuda"
	Metal Device = "metal"
)

// Placement says where a model does run.
type Placement struct {
	CPU       string // the CPU backend and any kernels of our own, such as haswell+avx2, or NoBackend
	GPU       string // empty if no layer is offloaded
	GPULayers int    // the output layer counts as one
	Layers    int
	Threads   int
	// Why says why a GPU backend that is installed is not used.
	Why string
}

func (p Placement) String() string {
	s := fmt.Sprintf("cpu %s, %d threads", p.CPU, p.Threads)
	if p.GPU != "" {
		s = fmt.Sprintf("%s with %d of %d layers; %s", p.GPU, p.GPULayers, p.Layers, s)
	}
	if p.Why != "" {
		s += " (" + p.Why + ")"
	}
	return s
}

var errNoCUDABackend = errors.New("this build has no CUDA backend: run `make build` where nvcc is on the PATH")

// loadCUDA is put off until a GPU is wanted, since the driver is slow to start.
var loadCUDA = sync.OnceValue(func() error {
	path := filepath.Join(backends.dir, "libggml-cuda.so")
	if _, err := os.Stat(path); backends.dir == "" || err != nil {
		return errNoCUDABackend
	}
	if err := capi.LoadBackend(path); err != nil {
		return fmt.Errorf("CUDA cannot be used: %w", err)
	}
	return nil
})

// findGPUs returns the GPUs that d allows, or why there are none.
func findGPUs(d Device) ([]capi.GPU, error) {
	apple := runtime.GOOS == "darwin" && runtime.GOARCH == "arm64"
	if d == Metal && !apple {
		return nil, errors.New("there is no Metal device: it needs macOS on Apple silicon")
	}
	if d == CUDA || !apple {
		if err := loadCUDA(); err != nil {
			return nil, err
		}
	}
	return capi.GPUs(), nil
}

// place decides where a model's layers go. With Auto, a GPU that cannot be used
// is only remarked on; one that was asked for by name is an error.
func place(ctx context.Context, path string, o Options, p *Placement) ([]capi.GPU, error) {
	switch o.Device {
	case CPU:
		return nil, nil
	case "", Auto, CUDA, Metal:
	default:
		return nil, fmt.Errorf("unknown device %q: use auto, cpu, cuda or metal", o.Device)
	}
	gpus, err := findGPUs(o.Device)
	if err == nil {
		p.GPULayers, err = layersFor(ctx, path, gpus, o.Cells)
	}
	switch {
	case err == nil:
		var names []string
		for _, gpu := range gpus {
			names = append(names, gpu.Name+" "+gpu.Description)
		}
		p.GPU = strings.Join(names, ", ")
		return gpus, nil
	case o.Device == CUDA || o.Device == Metal:
		return nil, err
	case !errors.Is(err, errNoCUDABackend):
		p.Why = err.Error()
	}
	return nil, nil
}

func layersFor(ctx context.Context, path string, gpus []capi.GPU, cells int) (int, error) {
	file, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	header, err := capi.LoadModel(ctx, path, capi.ModelParams{NoWeights: true})
	if err != nil {
		return 0, err
	}
	defer header.Free()
	var free []int64
	for _, gpu := range gpus {
		free = append(free, gpu.Free)
	}
	n := layersThatFit(shapeOf(header), file.Size(), cells, free)
	if n == 0 {
		return 0, errors.New("no GPU has the free memory for one layer")
	}
	return n, nil
}

// layersThatFit counts the layers, the output layer last, that GPUs with the
// given free bytes can hold with their share of the KV cache.
func layersThatFit(s Shape, weights int64, cells int, free []int64) int {
	const runtimeBytes = 512 << 20 // the driver's context and cuBLAS's workspace
	scratch := int64(4 * batchSize * (s.Vocab + 4*s.FeedForward))
	layer := weights/int64(s.Layers+1) + int64(cells*s.cellBytes()/max(s.Layers, 1))
	n := 0
	for _, bytes := range free {
		n += int(max(bytes-runtimeBytes-scratch, 0) / layer)
	}
	return min(n, s.Layers+1)
}

// Survey loads the backends in dir, and names the CPU's and the GPUs, or says why there are none.
func Survey(dir string) (cpu string, gpus []string, why, err error) {
	if cpu, err = loadBackends(dir); err != nil {
		return "", nil, nil, err
	}
	found, why := findGPUs(Auto)
	for _, gpu := range found {
		gpus = append(gpus, fmt.Sprintf("%s %s, with %.1f GB free", gpu.Name, gpu.Description, float64(gpu.Free)/1e9))
	}
	return cpu, gpus, cmp.Or(why, errors.New("the driver finds none")), nil
}
