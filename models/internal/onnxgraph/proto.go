package onnxgraph

import (
	"encoding/binary"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file encodes the messages of onnx.proto; the numbers are its fields'.

// An elementType is a TensorProto.DataType.
type elementType int

const (
	typeFloat32 elementType = 1
	typeUint8   elementType = 2
	typeInt8    elementType = 3
	typeInt32   elementType = 6
	typeInt64   elementType = 7
)

// fusedDomain holds ONNX Runtime's own operators.
const fusedDomain = "com.microsoft"

func varint(field protowire.Number, values ...int) (b []byte) {
	for _, v := range values {
		b = protowire.AppendVarint(protowire.AppendTag(b, field, protowire.VarintType), uint64(v))
	}
	return b
}

func message(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

func text(field protowire.Number, values ...string) (b []byte) {
	for _, v := range values {
		b = append(b, message(field, []byte(v))...)
	}
	return b
}

// A setting is an attribute of a node, or its domain.
type setting []byte

var fused = setting(text(7, fusedDomain))

func intAttr(name string, v int) setting {
	return message(5, text(1, name), varint(3, v), varint(20, 2))
}

func intsAttr(name string, v ...int) setting {
	return message(5, text(1, name), varint(8, v...), varint(20, 7))
}

func floatAttr(name string, v float32) setting {
	value := protowire.AppendFixed32(protowire.AppendTag(nil, 2, protowire.Fixed32Type), math.Float32bits(v))
	return message(5, text(1, name), value, varint(20, 1))
}

func nodeProto(op, output string, inputs []string, settings []setting) []byte {
	return message(1, text(1, inputs...), text(2, output), text(3, output), text(4, op), slices.Concat(settings...))
}

func tensorProto(name string, t elementType, shape []int, data []byte) []byte {
	return message(5, varint(1, shape...), varint(2, int(t)), text(8, name), data)
}

func inlineData(raw []byte) []byte { return message(9, raw) }

func externalData(file, offset, length string) []byte {
	entry := func(key, value string) []byte { return message(13, text(1, key), text(2, value)) }
	return slices.Concat(entry("location", file), entry("offset", offset), entry("length", length), varint(14, 1))
}

// A dimension of an input or output is named if it varies, and else fixed.
type dimension []byte

func named(name string) dimension { return message(1, text(2, name)) }
func fixed(size int) dimension    { return message(1, varint(1, size)) }

func inputProto(name string, t elementType, shape ...dimension) []byte {
	return message(11, valueProto(name, t, shape))
}

func outputProto(name string, t elementType, shape ...dimension) []byte {
	return message(12, valueProto(name, t, shape))
}

func valueProto(name string, t elementType, shape []dimension) []byte {
	return slices.Concat(text(1, name), message(2, message(1, varint(1, int(t)), message(2, slices.Concat(shape...)))))
}

// modelProto wraps a graph's fields as a model of IR version 8 and opset 17.
func modelProto(graph []byte) []byte {
	return slices.Concat(varint(1, 8), message(7, text(2, "encoder"), graph),
		message(8, varint(2, 17)), message(8, text(1, fusedDomain), varint(2, 1)))
}

func float32Bytes(values []float32) []byte {
	b := make([]byte, 0, 4*len(values))
	for _, v := range values {
		b = binary.LittleEndian.AppendUint32(b, math.Float32bits(v))
	}
	return b
}

func int64Bytes(values []int) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, uint64(v))
	}
	return b
}
