// Package convert turns a Hugging Face language model into a quantised GGUF
// file, and checks that a GGUF file is whole.
//
// Rows go from the safetensors files to the output a few megabytes at a time,
// so memory does not grow with the model. The same input gives the same bytes
// whatever the number of cores.
//
// Only package engine is the supported Go API.
package convert

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/safetensors"
)

// fileTypes holds llama.cpp's number for a file that is mostly of each type.
var fileTypes = map[llama.Type]uint32{llama.Q4_0: 2, llama.Q8_0: 7}

// Options control a conversion.
type Options struct {
	Name string     // recorded in the file
	Type llama.Type // of the matrices: Q4_0 or Q8_0
	// Template is the chat template, if the folder has none.
	Template string
	// OnProgress, if set, is told the bytes of weights written. Calls do not overlap.
	OnProgress func(done, total int64)
}

// Supported reports why the model that the folder src describes cannot be
// converted, or nil. It reads no weights, so it can run before they are fetched.
func Supported(src string) error {
	_, _, err := describe(src)
	return err
}

// ToGGUF converts the folder src (config.json, tokenizer.json and safetensors
// weights) into the file dst, which it removes again on failure.
func ToGGUF(ctx context.Context, src, dst string, opt Options) error {
	fileType, ok := fileTypes[opt.Type]
	if !ok {
		return fmt.Errorf("cannot quantise to type %v; use Q4_0 or Q8_0", opt.Type)
	}
	cfg, meta, err := describe(src)
	if err != nil {
		return err
	}
	if opt.Template != "" && !slices.ContainsFunc(meta, func(f field) bool { return f.key == templateKey }) {
		meta = append(meta, field{templateKey, opt.Template})
	}
	meta = append(meta,
		field{"general.name", opt.Name},
		field{"general.file_type", fileType},
		field{"general.quantization_version", uint32(2)})
	set, err := safetensors.Open(src)
	if err != nil {
		return err
	}
	defer set.Close()
	tensors, err := plan(cfg, set, opt.Type)
	if err != nil {
		return fmt.Errorf("%s: %w", src, err)
	}

	return writeFile(ctx, dst, meta, tensors, opt.OnProgress)
}

func writeFile(ctx context.Context, dst string, meta []field, tensors []*tensor, onProgress func(done, total int64)) error {
	out, err := os.Create(dst)
	if err != nil {
		return err
	}
	err = writeHeader(out, meta, tensors)
	if err == nil {
		err = writeWeights(ctx, out, tensors, onProgress)
	}
	if err = errors.Join(err, out.Close()); err != nil {
		os.Remove(dst)
	}
	return err
}

// describe reads everything about a model but its weights.
func describe(src string) (*config, []field, error) {
	cfg, err := readConfig(src)
	if err != nil {
		return nil, nil, err
	}
	vocabulary, err := readTokenizer(src, cfg)
	if err != nil {
		return nil, nil, err
	}
	return cfg, append(cfg.fields(), vocabulary...), nil
}
