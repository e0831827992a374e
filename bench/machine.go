package bench

import (
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gloss/gloss/kernels/llama"
)

// Machine is what the hardware can do, with the threads that the models use.
type Machine struct {
	CPU     string `json:"cpu"`
	Threads int    `json:"threads"`
	// Bandwidth is bytes read from memory in a second.
	Bandwidth *Spread `json:"bandwidth"`
	// Int8Peak is operations in a second, two for each multiply-add. It is nil
	// where Gloss has no kernels of its own.
	Int8Peak *Spread `json:"int8_peak"`
}

// measure adds one measurement of each limit.
func (m *Machine) measure() {
	const size = 512 << 20 // far past any cache
	defer debug.FreeOSMemory()
	memory := make([]byte, size)
	preferHugePages(memory) // as the weights do
	for i := 0; i < size; i += cacheLine {
		memory[i] = 1
	}
	// How many runs of addresses a core prefetches best depends on the processor.
	best, share := 0.0, size/m.Threads/cacheLine*cacheLine
	for _, streams := range []int{1, 2, 4, 8, 16} {
		best = max(best, m.rate(func(thread int) int64 { return fetch(memory[thread*share:][:share], streams) }))
	}
	m.Bandwidth = m.Bandwidth.with(best)
	if peak := 2 * m.rate(func(int) int64 { return llama.Spin(1 << 27) }); peak > 0 {
		m.Int8Peak = m.Int8Peak.with(peak)
	}
}

const cacheLine = 64

// fetch touches each cache line of memory, in several runs at once, and returns
// the bytes that were fetched. Each line starts with a 1.
func fetch(memory []byte, streams int) (fetched int64) {
	// An odd number of lines, so that the runs do not compete for the same sets of the cache.
	run := ((len(memory)/streams/cacheLine - 1) | 1) * cacheLine
	for at := 0; at < run; at += cacheLine {
		for i := at; i < streams*run; i += run {
			fetched += int64(memory[i])
		}
	}
	return fetched * cacheLine
}

// rate runs work on every thread at once, and returns their units in a second.
func (m *Machine) rate(work func(thread int) int64) float64 {
	var threads sync.WaitGroup
	var units atomic.Int64
	started := time.Now()
	for thread := range m.Threads {
		threads.Go(func() { units.Add(work(thread)) })
	}
	threads.Wait()
	return float64(units.Load()) / time.Since(started).Seconds()
}
