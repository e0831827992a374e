//go:build !ORT

package onnx

import "context"

// Available reports whether this build can run models.
const Available = false

// A Model cannot be opened in this build.
type Model struct{}

// Open returns [ErrUnavailable].
func Open(string, Options) (*Model, error) { return nil, ErrUnavailable }

// PerToken returns false.
func (*Model) PerToken() bool { return false }

// Run returns [ErrUnavailable].
func (*Model) Run(context.Context, []Sequence) ([][]float32, error) { return nil, ErrUnavailable }

// Close does nothing.
func (*Model) Close() error { return nil }
