package llama_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gloss/gloss/kernels/llama"
)

// benchModel loads $GLOSS_BENCH_MODEL, on the backends in $GLOSS_LIB or on none.
func benchModel(b *testing.B, noDrafts bool) *llama.Model {
	path := os.Getenv("GLOSS_BENCH_MODEL")
	if path == "" {
		b.Skip("set GLOSS_BENCH_MODEL to a GGUF file")
	}
	o := options()
	o.NoDrafts = noDrafts
	return load(b, path, o)
}

func BenchmarkPrefill(b *testing.B) {
	m := benchModel(b, true)
	prompt := m.Tokenize(strings.Repeat(story, 3))[:64]
	for b.Loop() {
		if _, err := m.Run(b.Context(), llama.Request{Prompt: prompt, Max: 1, Fresh: true}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(prompt))/b.Elapsed().Seconds(), "tokens/s")
}

// BenchmarkDrafts writes a note on a passage that is already in the cache.
func BenchmarkDrafts(b *testing.B) {
	for _, name := range []string{"without", "with"} {
		b.Run(name, func(b *testing.B) {
			m := benchModel(b, name == "without")
			request := llama.Request{Prompt: m.Tokenize(story + "\nThe facts, one to a line:\n- The north"), Max: 1}
			run := func() int {
				replies, err := m.Run(b.Context(), request)
				if err != nil {
					b.Fatal(err)
				}
				return replies[0].Usage.Written
			}
			run()
			request.Max = 32
			written := 0
			for b.Loop() {
				written += run()
			}
			b.ReportMetric(float64(written)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}
