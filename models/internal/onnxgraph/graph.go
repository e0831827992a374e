package onnxgraph

import (
	"io"
	"strconv"
)

// alignment of tensors in the weights file: a cache line, which suits any SIMD load.
const alignment = 64

// A graph collects nodes and tensors. Values are known by name. It keeps the
// first error, and does no more I/O after it, so callers check once at the end.
type graph struct {
	fields  []byte // of the GraphProto
	values  int
	weights io.Writer
	written int
	err     error
}

// in lists a node's inputs.
type in = []string

func (g *graph) newName() string {
	g.values++
	return "v" + strconv.Itoa(g.values)
}

// op adds a node and returns its output.
func (g *graph) op(op string, inputs in, settings ...setting) string {
	name := g.newName()
	g.fields = append(g.fields, nodeProto(op, name, inputs, settings)...)
	return name
}

// inline adds a small tensor to the graph itself, where the optimiser can read it.
func (g *graph) inline(t elementType, raw []byte, shape ...int) string {
	name := g.newName()
	g.fields = append(g.fields, tensorProto(name, t, shape, inlineData(raw))...)
	return name
}

func (g *graph) int(v int) string       { return g.inline(typeInt64, int64Bytes([]int{v})) }
func (g *graph) ints(v ...int) string   { return g.inline(typeInt64, int64Bytes(v), len(v)) }
func (g *graph) float(v float32) string { return g.inline(typeFloat32, float32Bytes([]float32{v})) }
func (g *graph) floats(v []float32) string {
	return g.inline(typeFloat32, float32Bytes(v), len(v))
}

// external adds a tensor to the weights file: the bytes that fill passes to write.
func (g *graph) external(t elementType, shape []int, fill func()) string {
	g.write(make([]byte, -g.written&(alignment-1)))
	name, start := g.newName(), g.written
	fill()
	g.fields = append(g.fields, tensorProto(name, t, shape, externalData(weightsFile, strconv.Itoa(start), strconv.Itoa(g.written-start)))...)
	return name
}

func (g *graph) write(raw []byte) {
	if g.err == nil {
		_, g.err = g.weights.Write(raw)
		g.written += len(raw)
	}
}

func (g *graph) externalFloats(values []float32, shape ...int) string {
	return g.external(typeFloat32, shape, func() { g.write(float32Bytes(values)) })
}

func (g *graph) input(name string) string {
	g.fields = append(g.fields, inputProto(name, typeInt64, named("batch"), named("tokens"))...)
	return name
}

// finish makes value the graph's output, and returns the model.
func (g *graph) finish(value, name string, shape ...dimension) ([]byte, error) {
	g.fields = append(g.fields, nodeProto("Identity", name, in{value}, nil)...)
	return modelProto(append(g.fields, outputProto(name, typeFloat32, shape...)...)), g.err
}
