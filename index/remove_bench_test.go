package index

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkRemoveBesideRows compares the removal of one small file with the indexing of 200,000
// rows, without vectors, which would make indexing far longer. The small file is added before,
// amid and after them, and the slowest removal counts.
func BenchmarkRemoveBesideRows(b *testing.B) {
	docs, random := b.TempDir(), rand.New(rand.NewPCG(1, 2))
	small := []string{"a.txt", "m.txt", "z.txt"}
	for _, name := range small {
		must(b, os.WriteFile(filepath.Join(docs, name), []byte("Secret "+name+"\n"), 0o600))
	}
	for _, name := range []string{"b.csv", "n.csv"} {
		var rows strings.Builder
		rows.WriteString("order,customer,city,amount,note\n")
		for range 100_000 {
			fmt.Fprintf(&rows, "INV-%07d,%s,%s,%.2f,%s %s\n", random.IntN(1e7), word(random.IntN(1e5)), word(random.IntN(300)), random.Float64()*1e4, word(random.IntN(5000)), word(random.IntN(5000)))
		}
		must(b, os.WriteFile(filepath.Join(docs, name), []byte(rows.String()), 0o600))
	}
	for b.Loop() {
		x, err := Open(b.TempDir(), Options{})
		must(b, err)
		began := time.Now()
		_, err = x.Add(b.Context(), AddRequest{Paths: []string{docs}})
		must(b, err)
		indexing, slowest := time.Since(began), time.Duration(0)
		for _, name := range small {
			began = time.Now()
			_, err = x.Remove(b.Context(), []string{filepath.Join(docs, name)}, nil)
			must(b, err)
			slowest = max(slowest, time.Since(began))
		}
		b.ReportMetric(indexing.Seconds(), "s/add")
		b.ReportMetric(slowest.Seconds(), "s/remove")
		b.ReportMetric(float64(slowest)/float64(indexing), "ratio")
		must(b, x.Close())
	}
}
