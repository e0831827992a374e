package convert

import (
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gloss/gloss/kernels/llama"
)

// chunkElements bounds a worker's memory, and the time between two looks at the context.
const chunkElements = 1 << 18

// A chunk is a run of a tensor's rows. It holds whole heads.
type chunk struct {
	*tensor
	first, count int
}

func chunks(tensors []*tensor) []chunk {
	var all []chunk
	for _, t := range tensors {
		unit := max(t.head, 1)
		step := max(chunkElements/(t.cols*unit), 1) * unit
		for first := 0; first < t.rows; first += step {
			all = append(all, chunk{t, first, min(step, t.rows-first)})
		}
	}
	return all
}

// writeWeights quantises every tensor into its place in out, on all cores.
func writeWeights(ctx context.Context, out io.WriterAt, tensors []*tensor, onProgress func(done, total int64)) error {
	var (
		mu          sync.Mutex // guards queue and done, and serialises onProgress
		queue       = chunks(tensors)
		done, total int64
	)
	for _, t := range tensors {
		total += t.size()
	}
	next := func(written int) (c chunk, ok bool) {
		mu.Lock()
		defer mu.Unlock()
		done += int64(written)
		if onProgress != nil {
			onProgress(done, total)
		}
		if ok = len(queue) > 0; ok {
			c, queue = queue[0], queue[1:]
		}
		return c, ok
	}

	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			var w worker
			for c, ok := next(0); ok; c, ok = next(len(w.packed)) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := w.write(out, c); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// A worker keeps its buffers from chunk to chunk.
type worker struct {
	values, spare []float32
	packed        []byte
}

func (w *worker) write(out io.WriterAt, c chunk) error {
	w.values = resized(w.values, c.count*c.cols)
	if err := c.source.ReadFloat32(w.values, c.first*c.cols); err != nil {
		return err
	}
	// ggml asserts on these, and Go cannot recover from a C abort.
	if slices.ContainsFunc(w.values, notFinite) {
		return fmt.Errorf("tensor %s in %s holds values that are not finite; download or copy the file again", c.source.Name, c.source.File)
	}
	if c.head > 0 {
		w.spare = resized(w.spare, len(w.values))
		interleave(w.spare, w.values, c.head, c.cols)
		w.values, w.spare = w.spare, w.values
	}
	rowSize := c.kind.RowSize(c.cols)
	w.packed = resized(w.packed, c.count*rowSize)
	llama.Quantize(c.kind, w.values, c.cols, w.packed)
	_, err := out.WriteAt(w.packed, c.offset+int64(c.first)*int64(rowSize))
	return err
}

// interleave reorders each head's rows from 0 1 2 3 4 5 to 0 3 1 4 2 5.
func interleave(dst, src []float32, head, cols int) {
	for row := range len(src) / cols {
		i := row % head
		from := row - i + i/2 + i%2*(head/2)
		copy(dst[row*cols:], src[from*cols:][:cols])
	}
}

func notFinite(v float32) bool {
	const exponent = 0xff << 23
	return math.Float32bits(v)&exponent == exponent
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
