//go:build !ORT

package onnx

import (
	"errors"
	"testing"
)

func TestOpenNeedsTheTag(t *testing.T) {
	if _, err := Open("model.onnx", Options{}); !errors.Is(err, ErrUnavailable) {
		t.Fatalf("got %v", err)
	}
}
