// Package onnxgraph turns a Hugging Face text encoder into an ONNX model: BERT,
// XLM-RoBERTa or DeBERTa-v3, bare or with a head that classifies a sequence.
// Only package engine is the supported Go API.
//
// The graphs use ONNX Runtime's fused operators, so other runtimes cannot run
// them. Large tensors lie in a file beside the graph, which ONNX Runtime maps:
// of a vocabulary's embeddings, only the rows in use take up memory.
package onnxgraph

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gloss/gloss/models/internal/safetensors"
)

const (
	graphFile   = "model.onnx"
	weightsFile = "model.onnx_data"
)

// Convert reads config.json, tokenizer.json and the safetensors in src, and
// writes a model to dst that does not need src: model.onnx, model.onnx_data, and
// copies of the settings. The graph comes last, so a failure leaves no model.
//
// With int8 the layers' matrices are quantised; see [builder.quantized].
func Convert(ctx context.Context, src, dst string, int8 bool) error {
	if err := convert(ctx, src, dst, int8); err != nil {
		return fmt.Errorf("convert %s to ONNX: %w", src, err)
	}
	return nil
}

func convert(ctx context.Context, src, dst string, int8 bool) (err error) {
	c, err := readConfig(filepath.Join(src, "config.json"))
	if err != nil {
		return err
	}
	tensors, err := safetensors.Open(src)
	if err != nil {
		return err
	}
	defer tensors.Close()
	if err := copySettings(src, dst); err != nil {
		return err
	}
	graphPath, weightsPath := filepath.Join(dst, graphFile), filepath.Join(dst, weightsFile)
	weights, err := os.Create(weightsPath)
	if err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, weights.Close()); err != nil {
			os.Remove(graphPath)
			os.Remove(weightsPath)
		}
	}()
	b := &builder{graph: graph{weights: weights}, ctx: ctx, config: c, tensors: tensors, int8: int8}
	model, err := b.build()
	if err != nil {
		return err
	}
	if err := weights.Sync(); err != nil {
		return err
	}
	return writeFile(graphPath, model)
}

func copySettings(src, dst string) error {
	for _, file := range []struct {
		name     string
		optional bool
	}{
		{"config.json", false},
		{"tokenizer.json", false},
		{"sentence_bert_config.json", true},
		{filepath.Join("1_Pooling", "config.json"), true},
	} {
		data, err := os.ReadFile(filepath.Join(src, file.name))
		if file.optional && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return fmt.Errorf("%w; copy that file from the model's repository", err)
		}
		if err := writeFile(filepath.Join(dst, file.name), data); err != nil {
			return err
		}
	}
	return nil
}

// writeFile syncs, because the caller goes on to delete the source.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
