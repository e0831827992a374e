// Package realtest gives tests the real models and native libraries that
// `make test` provides.
package realtest

import (
	"os"
	"testing"

	"github.com/gloss/gloss/kernels/onnx"
	"github.com/gloss/gloss/models"
)

// Need skips a test that was not started by `make test`, and says so.
func Need(t testing.TB) {
	t.Helper()
	if !onnx.Available || os.Getenv("GLOSS_LIB") == "" {
		t.Skip("needs the native libraries and the tiny profile's models: run `make test`")
	}
}

// NeedLong skips a test that needs gigabytes of models or minutes of time.
func NeedLong(t testing.TB) {
	t.Helper()
	if Need(t); os.Getenv("GLOSS_TEST_LONG") == "" {
		t.Skip("needs the default and multilingual models: run `make test-long`")
	}
}

// Generator returns the GGUF file of the tiny profile.
func Generator(t testing.TB) string {
	t.Helper()
	Need(t)
	dir, err := models.DefaultDir()
	if err != nil {
		t.Fatal(err)
	}
	profile, _ := models.Profile("tiny")
	local, err := (&models.Store{Dir: dir}).Fetch(t.Context(), models.Generator, profile[models.Generator])
	if err != nil {
		t.Fatal(err)
	}
	return local.Path
}
