// Gpucheck checks a GPU against the CPU, with no network and no model: that every
// layer is on the device, that its logits are the CPU's, that forked sequences
// equal fresh ones, and how fast it is. See docs/gpu.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gloss/gloss/internal/native"
	"github.com/gloss/gloss/kernels/cpu"
	"github.com/gloss/gloss/kernels/llama"
)

// defaultShape is that of the default generator.
var defaultShape = llama.Shape{Layers: 36, Width: 2048, Heads: 16, KVHeads: 4, HeadSize: 128, FeedForward: 11008, Vocab: 128256}

func main() {
	model := flag.String("model", "", "a GGUF `file` to use in place of random weights")
	device := flag.String("device", "auto", "cuda or metal; cpu tries the check itself, and fails its first line")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *model, defaultShape, llama.Device(*device)); err != nil {
		fmt.Fprintln(os.Stderr, "gpucheck:", err)
		os.Exit(1)
	}
}

// run checks the model at path or, with no path, random weights of a shape.
func run(ctx context.Context, out io.Writer, path string, shape llama.Shape, device llama.Device) error {
	libDir, err := native.Dir("")
	if err != nil {
		return err
	}
	if path == "" {
		dir, err := os.MkdirTemp("", "gpucheck")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		path = filepath.Join(dir, "random.gguf")
		if err := writeRandomModel(path, shape); err != nil {
			return err
		}
	}
	o := llama.Options{LibDir: libDir, Device: device, Threads: cpu.Cores(), Cells: 2048, NoDrafts: true}
	m, err := llama.Load(ctx, path, o)
	if err != nil {
		return err
	}
	defer m.Close()
	if m.Placement.GPU == "" && device != llama.CPU {
		return fmt.Errorf("no GPU is in use: %v", m.Placement)
	}
	o.Device = llama.CPU
	reference, err := llama.Load(ctx, path, o)
	if err != nil {
		return err
	}
	defer reference.Close()
	return check(ctx, out, m, reference)
}

func check(ctx context.Context, out io.Writer, m, reference *llama.Model) (failure error) {
	report := func(passed bool, format string, args ...any) {
		word := "ok  "
		if !passed {
			word, failure = "FAIL", errors.New("a check failed")
		}
		fmt.Fprintf(out, word+" "+format+"\n", args...)
	}
	random := rand.New(rand.NewPCG(1, 2))
	tokens := func(n int) (t []int32) {
		for range n {
			t = append(t, random.Int32N(int32(m.Shape.Vocab)))
		}
		return t
	}
	report(m.Placement.GPULayers == m.Placement.Layers, "layers: %v", m.Placement)

	prefix, tail := tokens(24), tokens(4)
	forks, err := m.CheckForks(ctx, prefix, tokens(24), tail, tokens(4), tokens(4))
	if err != nil {
		return err
	}
	report(forks.Passed(), "%v", forks)

	want, _, err := reference.Logits(ctx, true, slices.Concat(prefix, tail))
	if err != nil {
		return err
	}
	apart := llama.Distance(want, forks.Fresh)
	report(apart < forks.Control/4, "logits differ from the CPU's by %.4f; the limit is a quarter of what a wrong prefix does", apart)

	for _, work := range []struct {
		name             string
		prompt, n, steps int
	}{{"prefill", 512, 1, 1}, {"decode", 1, 1, 32}, {"decode of 15 sequences", 1, 15, 16}} {
		var requests []llama.Request
		for range work.n {
			requests = append(requests, llama.Request{Prompt: tokens(work.prompt), Max: work.steps, Fresh: true})
		}
		started := time.Now()
		replies, err := m.Run(ctx, requests...)
		if err != nil {
			return err
		}
		computed := 0
		for _, r := range replies {
			computed += r.Usage.Read + r.Usage.Written - 1
		}
		fmt.Fprintf(out, "     %s: %.1f tokens/s\n", work.name, float64(computed)/time.Since(started).Seconds())
	}
	return failure
}
