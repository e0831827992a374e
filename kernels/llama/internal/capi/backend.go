package capi

// #include "shim.h"
import "C"

import "errors"

// Init prepares llama.cpp. Call it once, after the backends are loaded.
func Init() { C.llama_backend_init() }

// LoadBase opens the ggml library that the backends link to. It has a logger of
// its own, which would otherwise write to standard error.
func LoadBase(path string) error {
	p, free := cString(path)
	defer free()
	if msg := C.gloss_capture_log_of(p); msg != nil {
		return errors.New(C.GoString(msg))
	}
	return nil
}

// BackendScore says how well a CPU backend library suits this machine. Zero
// means that it cannot run here.
func BackendScore(path string) int {
	p, free := cString(path)
	defer free()
	return int(C.gloss_backend_score(p))
}

// LoadBackend registers a backend library for the rest of the process. A
// backend that loads but finds no device is an error too.
func LoadBackend(path string) error {
	p, free := cString(path)
	defer free()
	before := C.ggml_backend_dev_count()
	problems := problemsOf(func() { C.ggml_backend_load(p) })
	if C.ggml_backend_dev_count() == before {
		return errors.New(cause(problems))
	}
	return nil
}

// KernelsName names the set of Gloss's own kernels that a loaded CPU backend
// uses, or returns "".
func KernelsName(path string) string {
	p, free := cString(path)
	defer free()
	return C.GoString(C.gloss_call_kernels_name(p))
}

// Spin has a loaded CPU backend do int8 multiply-adds as fast as one core can,
// and returns how many. It returns 0 if the backend lacks Gloss's kernels.
func Spin(path string, rounds int64) int64 {
	p, free := cString(path)
	defer free()
	return int64(C.gloss_call_kernels_spin(p, C.int64_t(rounds)))
}

// GPU is a device that layers can be put on.
type GPU struct {
	Name        string // such as CUDA0 or Metal
	Description string
	Free        int64 // bytes
	dev         C.ggml_backend_dev_t
}

// GPUs lists the devices of the loaded backends.
func GPUs() (gpus []GPU) {
	for i := range C.ggml_backend_dev_count() {
		dev := C.ggml_backend_dev_get(i)
		if kind := C.ggml_backend_dev_type(dev); kind != C.GGML_BACKEND_DEVICE_TYPE_GPU && kind != C.GGML_BACKEND_DEVICE_TYPE_IGPU {
			continue
		}
		var free, total C.size_t
		C.ggml_backend_dev_memory(dev, &free, &total)
		gpus = append(gpus, GPU{C.GoString(C.ggml_backend_dev_name(dev)), C.GoString(C.ggml_backend_dev_description(dev)), int64(free), dev})
	}
	return gpus
}
