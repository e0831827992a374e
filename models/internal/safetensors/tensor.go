package safetensors

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/x448/float16"
)

// A Tensor describes one row-major array of weights. It can be read until its
// Set is closed.
type Tensor struct {
	Name, DType  string // DType as the format spells it: F32, F16, BF16, I64, ...
	Shape        []int  // outermost first
	File         string // base name of the file that holds it
	Offset, Size int64  // in bytes, within File

	file io.ReaderAt
}

// ReadFloat32 fills dst with the elements from firstElement on, widening F16
// and BF16. Other types, and a range outside the tensor, are errors.
func (t Tensor) ReadFloat32(dst []float32, firstElement int) error {
	widen, ok := wideners[t.DType]
	if !ok {
		return fmt.Errorf("tensor %s is %s; only F32, F16 and BF16 weights can be read", t.Name, t.DType)
	}
	width := int(elementSize[t.DType])
	if count := int(t.Size) / width; firstElement < 0 || firstElement > count-len(dst) {
		return fmt.Errorf("tensor %s has %d elements, not %d from %d on", t.Name, count, len(dst), firstElement)
	}
	buf := make([]byte, min(len(dst)*width, 64<<10))
	offset := t.Offset + int64(firstElement*width)
	for len(dst) > 0 {
		n := min(len(dst), len(buf)/width)
		if _, err := t.file.ReadAt(buf[:n*width], offset); err != nil {
			return fmt.Errorf("read tensor %s from %s: %w", t.Name, t.File, err)
		}
		widen(dst[:n], buf)
		dst, offset = dst[n:], offset+int64(n*width)
	}
	return nil
}

var wideners = map[string]func(dst []float32, src []byte){
	"F32": func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*i:]))
		}
	},
	"F16": func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = float16.Frombits(binary.LittleEndian.Uint16(src[2*i:])).Float32()
		}
	},
	"BF16": func(dst []float32, src []byte) {
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(src[2*i:])) << 16)
		}
	},
}
