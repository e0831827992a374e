package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// maxHeader is the format's own limit on the JSON header.
const maxHeader = 100_000_000

var elementSize = map[string]int64{
	"F64": 8, "F32": 4, "F16": 2, "BF16": 2, "F8_E4M3": 1, "F8_E5M2": 1,
	"I64": 8, "I32": 4, "I16": 2, "I8": 1, "U64": 8, "U32": 4, "U16": 2, "U8": 1, "BOOL": 1,
}

// readHeader returns f's tensors, each of which lies within the file and is as
// long as its shape says.
func readHeader(f *os.File) ([]Tensor, error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	var prefix [8]byte
	if _, err := f.ReadAt(prefix[:], 0); err != nil {
		return nil, fmt.Errorf("no header: %w", err)
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if length > maxHeader || int64(length) > info.Size()-8 {
		return nil, errors.New("its header is cut off or of another format")
	}
	data := make([]byte, length)
	if _, err := f.ReadAt(data, 8); err != nil {
		return nil, err
	}
	var header map[string]json.RawMessage
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	delete(header, "__metadata__")

	base := 8 + int64(length)
	var tensors []Tensor
	for name, raw := range header {
		var h struct {
			DType   string   `json:"dtype"`
			Shape   []int    `json:"shape"`
			Offsets [2]int64 `json:"data_offsets"`
		}
		if err := json.Unmarshal(raw, &h); err != nil {
			return nil, fmt.Errorf("tensor %s: %w", name, err)
		}
		size, err := byteSize(h.DType, h.Shape)
		if err != nil {
			return nil, fmt.Errorf("tensor %s: %w", name, err)
		}
		begin, end := h.Offsets[0], h.Offsets[1]
		if begin < 0 || end < begin || end-begin != size {
			return nil, fmt.Errorf("tensor %s: offsets %v do not fit %s%v", name, h.Offsets, h.DType, h.Shape)
		}
		if end > info.Size()-base {
			return nil, fmt.Errorf("it is truncated: tensor %s lies past its %d bytes", name, info.Size())
		}
		tensors = append(tensors, Tensor{
			Name: name, DType: h.DType, Shape: h.Shape,
			File: filepath.Base(f.Name()), Offset: base + begin, Size: size, file: f,
		})
	}
	return tensors, nil
}

func byteSize(dtype string, shape []int) (int64, error) {
	size, ok := elementSize[dtype]
	if !ok {
		return 0, fmt.Errorf("unknown element type %q", dtype)
	}
	for _, n := range shape {
		if n < 0 || n > 0 && size > math.MaxInt64/int64(n) {
			return 0, fmt.Errorf("impossible shape %v", shape)
		}
		size *= int64(n)
	}
	return size, nil
}
