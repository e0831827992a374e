// Package encoder runs the small models: the embedder, the cross-encoder and
// the entailment judge. Only package engine is the supported Go API.
//
// Each is opened from a folder that holds config.json, tokenizer.json, and
// model.onnx or onnx/model.onnx. All are safe for concurrent use. Results come
// in the order of the inputs. A cancelled call stops after the batch in hand,
// and returns the usage so far with the context's error.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gloss/gloss/kernels/onnx"
	"github.com/gloss/gloss/models/internal/tokenizer"
)

// Options says how a model is run.
type Options struct {
	LibDir  string // the native libraries; empty means the usual places
	Threads int    // 0 means GOMAXPROCS
}

// Usage is the work done by one call.
type Usage struct {
	Tokens int     // control tokens included, padding not
	FLOPs  float64 // twice the multiply-adds of every layer's matrices and attention, for those tokens
}

// A Pair is two texts that a model reads together.
type Pair struct{ A, B string }

// encoder is what the three roles share.
type encoder struct {
	dir       string
	config    config
	tokenizer *tokenizer.Tokenizer
	model     *onnx.Model
	width     int // numbers in the model's output for a token or a sequence
}

func open(dir string, o Options) (*encoder, error) {
	path, err := findModel(dir)
	if err != nil {
		return nil, err
	}
	e := &encoder{dir: dir}
	if e.config, err = readConfig(dir); err != nil {
		return nil, err
	}
	var loading sync.WaitGroup
	var tokenizerErr error
	loading.Go(func() { e.tokenizer, tokenizerErr = tokenizer.Load(filepath.Join(dir, "tokenizer.json")) })
	e.model, err = onnx.Open(path, onnx.Options(o))
	loading.Wait()
	if err != nil {
		return nil, err
	}
	if err = tokenizerErr; err == nil {
		err = e.probe()
	}
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// findModel returns the path of the graph in dir, if the folder is complete.
func findModel(dir string) (string, error) {
	path := filepath.Join(dir, "model.onnx")
	if nested := filepath.Join(dir, "onnx", "model.onnx"); !exists(path) && exists(nested) {
		path = nested
	}
	for _, needed := range []string{path, filepath.Join(dir, "config.json"), filepath.Join(dir, "tokenizer.json")} {
		if _, err := os.Stat(needed); err != nil {
			return "", fmt.Errorf("%w; name a folder that holds config.json, tokenizer.json, and model.onnx or onnx/model.onnx", err)
		}
	}
	return path, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// probe runs an empty text, so that a model that cannot run fails when it is
// opened, and to learn the width, which exports often leave undeclared.
func (e *encoder) probe() error {
	if e.pairRoom() < 2 {
		return fmt.Errorf("the config.json in %s leaves no positions for text: check max_position_embeddings", e.dir)
	}
	empty := sequence(e.tokenizer.Single, nil)
	rows, err := e.model.Run(context.Background(), []onnx.Sequence{empty})
	if err != nil {
		return fmt.Errorf("the model in %s does not run as a text encoder, so choose another: %w", e.dir, err)
	}
	e.width = len(rows[0])
	if e.model.PerToken() {
		e.width /= len(empty.IDs)
	}
	return nil
}

// refuse closes a model that does not suit its role, and says why.
func (e *encoder) refuse(role, need string) error {
	unit := "text"
	if e.model.PerToken() {
		unit = "token"
	}
	err := fmt.Errorf("the model in %s is not %s: its output has width %d for each %s; choose one that gives %s", e.dir, role, e.width, unit, need)
	return errors.Join(err, e.Close())
}

// pairRoom returns how many tokens two texts may have together.
func (e *encoder) pairRoom() int { return e.config.positions() - e.tokenizer.Pair.Overhead() }

func sequence(t tokenizer.Template, texts ...[]uint32) onnx.Sequence {
	ids, types := t.Apply(texts...)
	return onnx.Sequence{IDs: ids, Types: types}
}

// Close waits for a running batch and frees the model. Later calls do nothing.
func (e *encoder) Close() error { return e.model.Close() }
