package onnxgraph

import (
	"fmt"
	"slices"

	"github.com/gloss/gloss/models/internal/safetensors"
)

// anyRows, as the first size of a shape, accepts what the source has.
const anyRows = -1

func (b *builder) has(name string) bool {
	_, ok := b.tensors.Tensor(name)
	return ok
}

// ok reports whether to go on: nothing has failed, and the context is live.
func (b *builder) ok() bool {
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	return b.err == nil
}

// source finds a tensor and checks its shape.
func (b *builder) source(name string, shape ...int) (safetensors.Tensor, bool) {
	t, found := b.tensors.Tensor(name)
	if found && shape[0] == anyRows && len(t.Shape) > 0 && t.Shape[0] > 0 {
		shape[0] = t.Shape[0]
	}
	switch {
	case !b.ok():
	case !found:
		b.err = fmt.Errorf("the weights lack %s: check that they and config.json are of one model", name)
	case !slices.Equal(t.Shape, shape):
		b.err = fmt.Errorf("%s has shape %v, not %v: check that the weights and config.json are of one model", name, t.Shape, shape)
	}
	return t, b.err == nil
}

// read returns a tensor's values, or none after an error.
func (b *builder) read(name string, shape ...int) []float32 {
	t, ok := b.source(name, shape...)
	if !ok {
		return nil
	}
	values := make([]float32, elements(t))
	if b.err = t.ReadFloat32(values, 0); b.err != nil {
		return nil
	}
	return values
}

// table adds a table of embeddings, which may be far too large to read at once.
func (b *builder) table(name string, rows int) string {
	t, ok := b.source(name, rows, b.Hidden)
	if !ok {
		return ""
	}
	return b.external(typeFloat32, t.Shape, func() {
		buf := make([]float32, 1<<16)
		for at, n := 0, elements(t); at < n && b.ok(); at += len(buf) {
			part := buf[:min(len(buf), n-at)]
			b.err = t.ReadFloat32(part, at)
			b.write(float32Bytes(part))
		}
	})
}

func elements(t safetensors.Tensor) int {
	n := 1
	for _, size := range t.Shape {
		n *= size
	}
	return n
}

// transpose returns the transpose of a row-major matrix with that many columns.
func transpose[T any](m []T, columns int) []T {
	t, rows := make([]T, len(m)), len(m)/columns
	for i := range rows {
		for j, v := range m[i*columns : (i+1)*columns] {
			t[j*rows+i] = v
		}
	}
	return t
}
