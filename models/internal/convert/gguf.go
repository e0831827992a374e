package convert

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"slices"
)

const (
	magic     = "GGUF"
	version   = 3
	alignment = 32 // of tensor data, where general.alignment does not say
)

// GGUF's types of metadata value.
const (
	valueUint32  = 4
	valueInt32   = 5
	valueFloat32 = 6
	valueBool    = 7
	valueString  = 8
	valueArray   = 9
)

// A field is one item of metadata. Its value is of a type that encoder.value knows.
type field struct {
	key   string
	value any
}

// writeHeader writes all that precedes the weights, gives the file its final
// length, and sets each tensor's offset.
func writeHeader(out *os.File, fields []field, tensors []*tensor) error {
	e := encoder(magic)
	e.uint32(version)
	e.uint64(len(tensors))
	e.uint64(len(fields))
	for _, f := range fields {
		e.string(f.key)
		e.value(f.value)
	}
	var end int64
	for _, t := range tensors {
		e.string(t.name)
		e.uint32(uint32(len(t.source.Shape)))
		for _, n := range slices.Backward(t.source.Shape) {
			e.uint64(n)
		}
		e.uint32(uint32(t.kind))
		e.uint64(int(end))
		t.offset, end = end, aligned(end+t.size(), alignment)
	}
	base := aligned(int64(len(e)), alignment)
	for _, t := range tensors {
		t.offset += base
	}
	if _, err := out.Write(e); err != nil {
		return err
	}
	return out.Truncate(base + end)
}

func aligned(n, to int64) int64 { return (n + to - 1) / to * to }

type encoder []byte

func (e *encoder) uint32(v uint32) { *e = binary.LittleEndian.AppendUint32(*e, v) }
func (e *encoder) uint64(v int)    { *e = binary.LittleEndian.AppendUint64(*e, uint64(v)) }

func (e *encoder) string(s string) {
	e.uint64(len(s))
	*e = append(*e, s...)
}

func (e *encoder) array(of uint32, n int) {
	e.uint32(valueArray)
	e.uint32(of)
	e.uint64(n)
}

func (e *encoder) value(v any) {
	switch v := v.(type) {
	case uint32:
		e.uint32(valueUint32)
		e.uint32(v)
	case float32:
		e.uint32(valueFloat32)
		e.uint32(math.Float32bits(v))
	case bool:
		e.uint32(valueBool)
		var b byte
		if v {
			b = 1
		}
		*e = append(*e, b)
	case string:
		e.uint32(valueString)
		e.string(v)
	case []string:
		e.array(valueString, len(v))
		for _, s := range v {
			e.string(s)
		}
	case []int32:
		e.array(valueInt32, len(v))
		for _, n := range v {
			e.uint32(uint32(n))
		}
	default:
		panic(fmt.Sprintf("convert: no GGUF encoding for %T", v))
	}
}
