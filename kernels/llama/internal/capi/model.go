package capi

// #include "shim.h"
import "C"

import (
	"context"
	"errors"
	"unsafe"
)

// Model is a loaded GGUF file. Its methods are safe for concurrent use.
type Model struct {
	p     *C.struct_llama_model
	vocab *C.struct_llama_vocab
}

// ModelParams says where a model's weights go.
type ModelParams struct {
	GPUs      []GPU // none keeps everything on the CPU
	GPULayers int
	NoWeights bool // read only the settings and the vocabulary
}

// LoadModel reads a GGUF file. It stops early if ctx ends.
func LoadModel(ctx context.Context, path string, mp ModelParams) (*Model, error) {
	cpath, free := cString(path)
	defer free()
	stop := newFlag()
	defer stop.free()
	devices := (*C.ggml_backend_dev_t)(C.calloc(C.size_t(len(mp.GPUs)+1), C.sizeof_ggml_backend_dev_t))
	defer C.free(unsafe.Pointer(devices))
	for i, gpu := range mp.GPUs {
		unsafe.Slice(devices, len(mp.GPUs))[i] = gpu.dev
	}

	params := C.llama_model_default_params()
	params.devices = devices
	params.n_gpu_layers = C.int32_t(mp.GPULayers)
	params.vocab_only = C.bool(mp.NoWeights)
	params.use_mmap = false // repacked weights are copies, so a mapping would hold them twice
	params.progress_callback = (*[0]byte)(C.gloss_load_goes_on)
	params.progress_callback_user_data = stop.p

	var p *C.struct_llama_model
	problems := problemsOf(func() {
		stop.during(ctx, func() { p = C.llama_model_load_from_file(cpath, params) })
	})
	if p != nil && len(problems) == 0 {
		return &Model{p, C.llama_model_get_vocab(p)}, nil
	}
	if p != nil {
		C.llama_model_free(p)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return nil, errors.New(cause(problems))
}

// Free releases the model. Its contexts must be freed first.
func (m *Model) Free() { C.llama_model_free(m.p) }

// Bytes is the size of the weights.
func (m *Model) Bytes() int64 { return int64(C.llama_model_size(m.p)) }

// Meta returns a GGUF setting as text, or "" if there is none.
func (m *Model) Meta(key string) string {
	k, free := cString(key)
	defer free()
	return sized(func(buf *C.char, n int) int {
		return int(C.llama_model_meta_val_str(m.p, k, buf, C.size_t(n)))
	})
}

// PlainDecoder reports whether the model is a decoder whose whole state is a KV
// cache. Only such a model can fork a sequence or drop its tail.
func (m *Model) PlainDecoder() bool {
	return !bool(C.llama_model_has_encoder(m.p) || C.llama_model_is_recurrent(m.p) ||
		C.llama_model_is_hybrid(m.p) || C.llama_model_is_diffusion(m.p))
}

// sized calls a function that works like snprintf, again if the text is long.
// A negative result gives "".
func sized(write func(buf *C.char, n int) int) string {
	for buf := make([]byte, 512); ; {
		n := write((*C.char)(unsafe.Pointer(&buf[0])), len(buf))
		if n < len(buf) {
			return string(buf[:max(n, 0)])
		}
		buf = make([]byte, n+1)
	}
}
