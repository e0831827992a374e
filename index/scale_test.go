package index_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/realtest"
	"github.com/gloss/gloss/models"
)

// These benchmarks use the default embedder on real corpora, which
// GLOSS_BENCH_CORPORA lists: see docs/performance.md.

type realEmbedder struct {
	*models.TextEmbedder
	fingerprint string
}

func (e realEmbedder) Fingerprint() string { return e.fingerprint }

func (e realEmbedder) Count(_ context.Context, text string) (int, int, error) {
	tokens, limit := e.TextEmbedder.Count(text)
	return tokens, limit, nil
}

func (e realEmbedder) Embed(ctx context.Context, texts []string, query bool) ([][]float32, error) {
	vectors, _, err := e.TextEmbedder.Embed(ctx, texts, query)
	return vectors, err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func setting(b *testing.B, name string) string {
	if realtest.Need(b); os.Getenv(name) == "" {
		b.Skip(name + " is not set")
	}
	return os.Getenv(name)
}

func corpora(b *testing.B) []string { return strings.Fields(setting(b, "GLOSS_BENCH_CORPORA")) }

func openReal(b *testing.B, dir string, graphThreshold int) *index.Index {
	set := must(models.NewSet(models.Config{Store: models.Store{Dir: must(models.DefaultDir())}}))
	embedder := realEmbedder{must(set.Embedder(b.Context(), true)), must(set.Fingerprint(models.Embedder, true))}
	x := must(index.Open(dir, index.Options{Embedder: embedder, GraphThreshold: graphThreshold}))
	b.Cleanup(func() { x.Close(); set.Close() })
	return x
}

func records(path string) [][]byte { return slices.Collect(bytes.Lines(must(os.ReadFile(path)))) }

// BenchmarkAdd stops when embedding begins.
func BenchmarkAdd(b *testing.B) {
	for _, every := range []int{10, 1} {
		b.Run(fmt.Sprint("one_record_in_", every), func(b *testing.B) {
			dir := b.TempDir()
			for i, path := range corpora(b) {
				var kept []byte
				for run := range slices.Chunk(records(path), every) {
					kept = append(kept, run[0]...)
				}
				must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".jsonl")), kept, 0o600))
			}
			for b.Loop() {
				b.StopTimer()
				x := openReal(b, b.TempDir(), 0)
				ctx, stop := context.WithCancel(b.Context())
				b.StartTimer()
				report, err := x.Add(ctx, index.AddRequest{Paths: []string{dir}, OnProgress: func(p index.Progress) {
					if p.Stage == index.StageEmbedding {
						stop()
					}
				}})
				if ctx.Err() == nil {
					b.Fatal(err)
				}
				stop()
				b.ReportMetric(float64(report.Passages), "passages")
			}
		})
	}
}

// whole returns the index of all the corpora, which is kept between runs.
func whole(b *testing.B, graphThreshold int) *index.View {
	x := openReal(b, setting(b, "GLOSS_BENCH_INDEX"), graphThreshold)
	must(x.Add(b.Context(), index.AddRequest{Paths: corpora(b)}))
	return x.View(index.Scope{})
}

// queries are the first 60 of the questions.jsonl or queries.jsonl beside each corpus.
func queries(b *testing.B) (all []string) {
	for _, corpus := range corpora(b) {
		file := must(filepath.Glob(filepath.Join(filepath.Dir(corpus), "que*.jsonl")))[0]
		for _, line := range records(file)[:60] {
			var q struct{ Question, Text string }
			must(0, json.Unmarshal(line, &q))
			all = append(all, q.Question+q.Text)
		}
	}
	return all
}

func search(b *testing.B, v *index.View, query string, mode index.Mode) (ids []int64) {
	for _, hit := range must(v.Search(b.Context(), index.Query{Text: query, Mode: mode})) {
		ids = append(ids, hit.ID)
	}
	return ids
}

func BenchmarkHybridSearch(b *testing.B) {
	view, all := whole(b, 0), queries(b)
	search(b, view, "warm", index.Hybrid)
	var took []float64
	for b.Loop() {
		for _, query := range all {
			began := time.Now()
			search(b, view, query, index.Hybrid)
			took = append(took, time.Since(began).Seconds()*1000)
		}
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2], "median-ms")
	b.ReportMetric(took[len(took)*95/100], "p95-ms")
}

func BenchmarkGraphRecall(b *testing.B) {
	scan, graph := whole(b, 0), whole(b, 1)
	found, wanted := 0, 0
	for b.Loop() {
		for _, query := range queries(b) {
			near := search(b, graph, query, index.Vector)
			for _, id := range search(b, scan, query, index.Vector) {
				if wanted++; slices.Contains(near, id) {
					found++
				}
			}
		}
	}
	b.ReportMetric(float64(found)/float64(wanted), "recall@10")
}

func BenchmarkAddUnchanged(b *testing.B) {
	dir, old := b.TempDir(), time.Now().Add(-time.Hour)
	for i, record := range records(corpora(b)[0])[:2000] {
		path := filepath.Join(dir, fmt.Sprint(i%40), fmt.Sprint(i, []string{".txt", ".md", ".json", ".html"}[i%4]))
		must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, record, 0o600), os.Chtimes(path, old, old)))
	}
	x, request := openReal(b, b.TempDir(), 0), index.AddRequest{Paths: []string{dir}}
	must(x.Add(b.Context(), request))
	for b.Loop() {
		if report := must(x.Add(b.Context(), request)); report.Unchanged != 2000 {
			b.Fatalf("%+v", report)
		}
	}
}
