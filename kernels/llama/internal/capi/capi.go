// Package capi is the only code that calls llama.h. It keeps C types behind
// small Go structs and turns return codes into errors; policy lives above it.
package capi

// #cgo linux LDFLAGS: -ldl -lm
// #include "shim.h"
import "C"

import (
	"context"
	"unsafe"

	_ "github.com/ollama/ollama/llama/llama.cpp/src" // llama.cpp itself, as cgo packages
)

func init() {
	C.gloss_capture_log()
}

// cString returns s in C memory, and the function that frees it.
func cString(s string) (*C.char, func()) {
	c := C.CString(s)
	return c, func() { C.free(unsafe.Pointer(c)) }
}

// flag lets a context stop a native call, whose threads poll it.
type flag struct{ p unsafe.Pointer }

func newFlag() flag  { return flag{C.calloc(1, C.sizeof_int)} }
func (f flag) free() { C.free(f.p) }

// during runs call, and raises the flag if ctx ends first.
func (f flag) during(ctx context.Context, call func()) {
	C.gloss_flag_set((*C.int)(f.p), 0)
	raised := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.gloss_flag_set((*C.int)(f.p), 1)
		close(raised)
	})
	call()
	if !stop() {
		<-raised
	}
}
