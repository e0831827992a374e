package main

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/internal/realtest"
	"github.com/gloss/gloss/kernels/llama"
)

func TestOnTheCPUOnlyThePlacementFails(t *testing.T) {
	realtest.Need(t)
	var out strings.Builder
	shape := llama.Shape{Layers: 3, Width: 256, Heads: 4, KVHeads: 2, HeadSize: 64, FeedForward: 512, Vocab: 1000}
	err := run(t.Context(), &out, "", shape, llama.CPU)
	if got := out.String(); err == nil || !strings.HasPrefix(got, "FAIL layers") || strings.Count(got, "\nok ") != 2 || strings.Count(got, "tokens/s") != 3 {
		t.Errorf("%v\n%s", err, got)
	}
}
