package llama

import (
	"fmt"

	"github.com/gloss/gloss/kernels/llama/internal/capi"
)

// Type is a tensor's encoding, with the number that GGUF files give it.
type Type int32

// The encodings that the converter writes.
const (
	F32  Type = capi.TypeF32
	F16  Type = capi.TypeF16
	Q4_0 Type = capi.TypeQ40
	Q8_0 Type = capi.TypeQ80
	Q6_K Type = capi.TypeQ6K
)

// Block is the number of values that are encoded together. A row's length must
// be a multiple of it.
func (t Type) Block() int { return capi.BlockSize(int32(t)) }

// RowSize is the number of bytes in a row of cols values.
func (t Type) RowSize(cols int) int { return capi.RowSize(int32(t), cols) }

// Quantize encodes src, which holds whole rows of cols values, into dst. It is
// safe for concurrent use, and panics if the sizes do not fit.
func Quantize(t Type, src []float32, cols int, dst []byte) {
	if cols%t.Block() != 0 || len(src)%cols != 0 || len(dst) < len(src)/cols*t.RowSize(cols) {
		panic(fmt.Sprintf("llama: cannot encode %d values in rows of %d into %d bytes", len(src), cols, len(dst)))
	}
	if len(src) > 0 {
		capi.Quantize(int32(t), src, cols, dst)
	}
}
