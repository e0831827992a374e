package bench

import (
	"bytes"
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
	const size, passes = 512 << 20, 4 // far past any cache
	defer debug.FreeOSMemory()
	memory := bytes.Repeat([]byte{1}, size)
	m.Bandwidth = m.Bandwidth.with(m.rate(func(thread int) int64 {
		own, read := memory[thread*(size/m.Threads):][:size/m.Threads], 0
		for range passes {
			read += bytes.Count(own, []byte{1})
		}
		return int64(read)
	}))
	if peak := 2 * m.rate(func(int) int64 { return llama.Spin(1 << 27) }); peak > 0 {
		m.Int8Peak = m.Int8Peak.with(peak)
	}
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
