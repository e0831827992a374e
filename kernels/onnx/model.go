//go:build ORT

package onnx

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/knights-analytics/hugot/backends"
)

const backend = "ORT"

// A Model is an open ONNX file. It is safe for concurrent use: calls take turns,
// which bounds both the threads and the working memory.
type Model struct {
	path     string
	perToken bool
	turn     chan struct{}   // holds a value while a call uses model
	model    *backends.Model // nil once closed
}

// Open loads the model at path. Its inputs must be among input_ids,
// attention_mask and token_type_ids; only its first output is computed.
func Open(path string, o Options) (*Model, error) {
	sig, err := readSignature(path)
	if err != nil {
		return nil, err
	}
	if err := start(o.LibDir); err != nil {
		return nil, err
	}
	session, err := newSession(path, sig, o.Threads)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime cannot load %s; if it is damaged or incomplete, fetch the model again: %w", path, err)
	}
	model := &backends.Model{
		ORTModel: &backends.ORTModel{Session: session, Destroy: session.Destroy},
		// Told of two open dimensions, hugot returns one flat row a sequence
		// whatever the true shape is.
		OutputsMeta: []backends.InputOutputInfo{{Name: sig.output, Dimensions: backends.NewShape(-1, -1)}},
	}
	for _, name := range sig.inputs {
		model.InputsMeta = append(model.InputsMeta, backends.InputOutputInfo{Name: name})
	}
	return &Model{path: path, perToken: sig.perToken, turn: make(chan struct{}, 1), model: model}, nil
}

// PerToken reports whether the model gives a vector for each token, rather than
// one for each sequence.
func (m *Model) PerToken() bool { return m.perToken }

// Run computes one batch and returns a row for each sequence: its vector or, if
// PerToken, its tokens' vectors end to end, without padding. The context ends
// the wait for a turn, but not the computation, so keep batches small.
func (m *Model) Run(ctx context.Context, seqs []Sequence) ([][]float32, error) {
	if err := ctx.Err(); err != nil || len(seqs) == 0 {
		return nil, err
	}
	batch, err := newBatch(seqs)
	if err != nil {
		return nil, err
	}
	select {
	case m.turn <- struct{}{}:
		defer func() { <-m.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if m.model == nil {
		return nil, fmt.Errorf("the model %s is closed", m.path)
	}
	rows, err := m.compute(batch)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", m.path, err)
	}
	if m.perToken {
		for i, row := range rows {
			rows[i] = row[:len(row)/batch.MaxSequenceLength*len(seqs[i].IDs)]
		}
	}
	return rows, nil
}

func newBatch(seqs []Sequence) (*backends.PipelineBatch, error) {
	batch := backends.NewBatch(len(seqs))
	for _, s := range seqs {
		if len(s.IDs) == 0 || len(s.Types) != len(s.IDs) {
			return nil, fmt.Errorf("a sequence needs tokens and a type for each, but has %d and %d", len(s.IDs), len(s.Types))
		}
		batch.Input = append(batch.Input, backends.TokenizedInput{
			TokenIDs: s.IDs, TypeIDs: s.Types, AttentionMask: slices.Repeat([]uint32{1}, len(s.IDs)),
		})
		batch.MaxSequenceLength = max(batch.MaxSequenceLength, len(s.IDs))
	}
	return batch, nil
}

func (m *Model) compute(batch *backends.PipelineBatch) ([][]float32, error) {
	if err := backends.CreateInputTensors(batch, m.model, backend); err != nil {
		return nil, err
	}
	defer batch.Destroy()
	if err := backends.RunSessionOnBatch(batch, &backends.BasePipeline{Model: m.model, Runtime: backend}); err != nil {
		return nil, err
	}
	rows, ok := batch.OutputValues[0].([][]float32)
	if !ok {
		return nil, errors.New("the output is not float32")
	}
	return rows, nil
}

// Close waits for a running batch and frees the model. Later calls do nothing.
func (m *Model) Close() error {
	m.turn <- struct{}{}
	defer func() { <-m.turn }()
	model := m.model
	if model == nil {
		return nil
	}
	m.model = nil
	return model.ORTModel.Destroy()
}
