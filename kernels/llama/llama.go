// Package llama runs GGUF models on llama.cpp, with one shared KV cache for
// each. It deals in tokens; chat markup is its caller's business. Only package
// engine is the supported Go API.
//
// llama.cpp aborts the process on input that it does not expect, so everything
// is counted and checked here before it crosses into C.
package llama

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gloss/gloss/kernels/llama/internal/capi"
	"github.com/gloss/gloss/kernels/llama/internal/sched"
)

const (
	batchSize = 256 // tokens in one step; more gains nothing on a CPU, and delays other requests
	sequences = 64
	draftStep = 4 // tokens that a step computes in about the time of one
)

// Options says how to load a model.
type Options struct {
	LibDir  string // the folder of backend libraries; empty for none
	Device  Device
	Threads int
	Cells   int // tokens in the KV cache, at most the model's own context
	// StateDir, if set, keeps the state of fixed prompt prefixes between
	// processes. StateKey must change with the weights.
	StateDir, StateKey string
	NoDrafts           bool
}

// Model is a loaded model and its scheduler. It is safe for concurrent use.
type Model struct {
	Shape     Shape
	Placement Placement
	Cells     int
	Bytes     int64 // of the weights

	options Options
	users   *atomic.Int32 // of the weights
	weights *capi.Model
	cache   *capi.Context
	sched   *sched.Scheduler
	states  stateStore
	closed  sync.Once
}

// Load reads a GGUF file and allocates its cache.
func Load(ctx context.Context, path string, o Options) (*Model, error) {
	cpu, err := loadBackends(o.LibDir)
	if err != nil {
		return nil, err
	}
	m := &Model{Placement: Placement{CPU: cpu, Threads: o.Threads}, options: o, users: new(atomic.Int32)}
	gpus, err := place(ctx, path, o, &m.Placement)
	if err != nil {
		return nil, err
	}
	if m.weights, err = capi.LoadModel(ctx, path, capi.ModelParams{GPUs: gpus, GPULayers: m.Placement.GPULayers}); err != nil {
		return nil, fmt.Errorf("loading %s: %w", path, err)
	}
	if err := m.start(""); err != nil {
		m.weights.Free()
		return nil, fmt.Errorf("loading %s: %w", path, err)
	}
	return m, nil
}

// Adapted returns a model that shares m's weights, and has a cache of its own and the LoRA
// adapter in a GGUF file, if one is named. key must change with the adapter.
func (m *Model) Adapted(adapter, key string) (*Model, error) {
	other := &Model{Placement: m.Placement, options: m.options, users: m.users, weights: m.weights}
	other.options.StateKey += key
	return other, other.start(adapter)
}

// Architecture is llama.cpp's name for the model's family.
func (m *Model) Architecture() string { return m.weights.Meta("general.architecture") }

func (m *Model) start(adapter string) (err error) {
	o := m.options
	if !m.weights.PlainDecoder() {
		return errors.New("recurrent, hybrid and encoder models cannot share a KV cache: use a transformer decoder such as Llama, Qwen or SmolLM")
	}
	m.Shape, m.Bytes = shapeOf(m.weights), m.weights.Bytes()
	m.Placement.Layers = m.Shape.Layers + 1
	m.Cells = min(o.Cells, setting(m.weights, "context_length"))
	m.cache, err = m.weights.NewContext(capi.ContextParams{Cells: m.Cells, Batch: batchSize, Sequences: sequences, Threads: o.Threads})
	if err != nil {
		return err
	}
	if adapter != "" {
		if err := m.cache.Adapt(m.weights, adapter); err != nil {
			m.cache.Free()
			return err
		}
	}
	m.users.Add(1)
	limits := sched.Limits{Cells: m.Cells, Sequences: sequences, Batch: min(batchSize, m.Cells)}
	if !o.NoDrafts {
		limits.Drafts = draftStep
	}
	m.sched = sched.New(m.cache, limits)
	m.states = stateStore{dir: o.StateDir, key: fmt.Sprint(o.StateKey, m.Placement.CPU, m.Placement.GPU)}
	return nil
}

// Close frees the model. Calls that are under way fail; no other may follow.
func (m *Model) Close() {
	m.closed.Do(func() {
		m.sched.Close()
		m.keepSpeed()
		m.cache.Free()
		if m.users.Add(-1) == 0 {
			m.weights.Free()
		}
	})
}
