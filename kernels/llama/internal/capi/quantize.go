package capi

// #include "shim.h"
import "C"

import "unsafe"

// The tensor types that Gloss writes, by ggml's numbers.
const (
	TypeF32 = C.GGML_TYPE_F32
	TypeF16 = C.GGML_TYPE_F16
	TypeQ40 = C.GGML_TYPE_Q4_0
	TypeQ80 = C.GGML_TYPE_Q8_0
	TypeQ6K = C.GGML_TYPE_Q6_K
)

// BlockSize is the number of values in one block of a type.
func BlockSize(t int32) int { return int(C.ggml_blck_size(uint32(t))) }

// RowSize is the number of bytes that cols values take.
func RowSize(t int32, cols int) int { return int(C.ggml_row_size(uint32(t), C.int64_t(cols))) }

// Quantize encodes whole rows. The caller has checked the sizes.
func Quantize(t int32, src []float32, cols int, dst []byte) {
	C.ggml_quantize_chunk(uint32(t), (*C.float)(&src[0]), unsafe.Pointer(&dst[0]), 0, C.int64_t(len(src)/cols), C.int64_t(cols), nil)
}
