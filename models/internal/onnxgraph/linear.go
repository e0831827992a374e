package onnxgraph

import (
	"math"
	"slices"
)

// An operand is a value that is ready to be multiplied by matrices.
type operand struct {
	value string
	width int
	scale string // of each token, if value is quantised
}

// operand prepares x, a [batch, tokens, width] value, for a layer's matrices.
func (b *builder) operand(x string, width int) operand {
	if b.int8 {
		return b.quantized(x, width)
	}
	return operand{value: x, width: width}
}

const (
	activationZero = 128
	activationTop  = 127

	// Without VNNI, x86 adds pairs of uint8 × int8 products in an int16 that
	// saturates. 2 × 255 × 64 is the most that fits.
	weightTop = 64
)

// quantized turns x into uint8 with a scale for each token. ONNX Runtime's
// dynamic quantisation has one scale for a whole batch, so there one token's
// outlier costs all the others their precision, and a text's result depends on
// the texts beside it.
func (b *builder) quantized(x string, width int) operand {
	last := intsAttr("axes", -1)
	peak := b.op("Max", in{b.op("ReduceMax", in{x}, last), b.op("Neg", in{b.op("ReduceMin", in{x}, last)}), b.float(1e-20)})
	scale := b.op("Mul", in{peak, b.float(1.0 / activationTop)})
	scales := b.op("Reshape", in{scale, b.ints(-1)})
	zeros := b.op("Expand", in{b.inline(typeUint8, []byte{activationZero}), b.op("Shape", in{scales})})
	rows := b.op("QuantizeLinear", in{b.op("Reshape", in{x, b.ints(-1, width)}), scales, zeros}, intAttr("axis", 0))
	return operand{value: b.op("Reshape", in{rows, b.op("Shape", in{x})}), width: width, scale: scale}
}

// product multiplies x by the matrix of the named linear layer. The bias is left
// to the caller, whose next operator can usually add it at no cost.
func (b *builder) product(x operand, name string, outputs int) string {
	w := b.read(name+".weight", outputs, x.width)
	if x.scale == "" {
		return b.op("MatMul", in{x.value, b.externalFloats(transpose(w, x.width), x.width, outputs)})
	}
	q, scales := quantizeRows(w, x.width)
	matrix := b.external(typeInt8, []int{x.width, outputs}, func() { b.write(transpose(q, x.width)) })
	y := b.op("MatMulIntegerToFloat", in{x.value, matrix, b.float(1), b.floats(scales), b.inline(typeUint8, []byte{activationZero})}, fused)
	return b.op("Mul", in{y, x.scale})
}

func (b *builder) bias(name string, size int) string { return b.floats(b.read(name+".bias", size)) }

// linear applies the named layer, bias and all.
func (b *builder) linear(x operand, name string, outputs int) string {
	return b.op("Add", in{b.product(x, name, outputs), b.bias(name, outputs)})
}

// quantizeRows returns w as int8 within ±weightTop, and each row's scale.
func quantizeRows(w []float32, columns int) (q []byte, scales []float32) {
	for row := range slices.Chunk(w, columns) {
		scale := max(slices.Max(row), -slices.Min(row), 1e-20) / weightTop
		for _, v := range row {
			q = append(q, byte(int8(math.Round(float64(v/scale)))))
		}
		scales = append(scales, scale)
	}
	return q, scales
}
