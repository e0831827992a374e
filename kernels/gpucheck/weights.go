package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/ollama/ollama/fs/ggml"

	"github.com/gloss/gloss/kernels/llama"
)

// writeRandomModel writes a Llama with random weights, in the encodings that the
// converter gives the default generator.
func writeRandomModel(path string, s llama.Shape) error {
	words := make([]string, s.Vocab)
	for i := range words {
		words[i] = fmt.Sprint("w", i)
	}
	settings := ggml.KV{
		"general.architecture": "llama", "llama.context_length": uint32(4096), "llama.block_count": uint32(s.Layers),
		"llama.embedding_length": uint32(s.Width), "llama.feed_forward_length": uint32(s.FeedForward),
		"llama.attention.head_count": uint32(s.Heads), "llama.attention.head_count_kv": uint32(s.KVHeads),
		"llama.attention.layer_norm_rms_epsilon": float32(1e-6),
		"tokenizer.ggml.model":                   "gpt2", "tokenizer.ggml.pre": "gpt-2",
		"tokenizer.ggml.tokens": append(words[:s.Vocab-1], "Ċ"), "tokenizer.ggml.merges": []string{"w 0"},
	}
	var w weights
	w.matrix("token_embd", llama.Q6_K, s.Vocab, s.Width, 1)
	w.norm("output_norm", s.Width, 1/math.Sqrt(float64(s.Width)))
	// With these sizes the prompt matters to the logits, and rounding does not
	// grow from layer to layer.
	unit, inner := 1/math.Sqrt(float64(s.Width)), 1/math.Sqrt(float64(s.FeedForward))
	depth := 1 / math.Sqrt(float64(s.Layers))
	for layer := range s.Layers {
		p := fmt.Sprintf("blk.%d.", layer)
		w.norm(p+"attn_norm", s.Width, 1)
		w.matrix(p+"attn_q", llama.Q4_0, s.Width, s.Width, unit)
		w.matrix(p+"attn_k", llama.Q4_0, s.KVHeads*s.HeadSize, s.Width, unit)
		w.matrix(p+"attn_v", llama.Q4_0, s.KVHeads*s.HeadSize, s.Width, unit)
		w.matrix(p+"attn_output", llama.Q4_0, s.Width, s.Width, 2*unit*depth)
		w.norm(p+"ffn_norm", s.Width, 1)
		w.matrix(p+"ffn_gate", llama.Q4_0, s.FeedForward, s.Width, unit)
		w.matrix(p+"ffn_up", llama.Q4_0, s.FeedForward, s.Width, unit)
		w.matrix(p+"ffn_down", llama.Q4_0, s.Width, s.FeedForward, inner*depth)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(ggml.WriteGGUF(file, settings, w.tensors), file.Close())
}

type weights struct{ tensors []*ggml.Tensor }

func (w *weights) add(name string, t llama.Type, data []byte, shape ...uint64) {
	w.tensors = append(w.tensors, &ggml.Tensor{Name: name + ".weight", Kind: uint32(t), Shape: shape, WriterTo: bytes.NewReader(data)})
}

func (w *weights) norm(name string, n int, value float64) {
	data, _ := binary.Append(nil, binary.LittleEndian, slices.Repeat([]float32{float32(value)}, n))
	w.add(name, llama.F32, data, uint64(n))
}

// matrix draws its blocks from a small pool, which is far quicker than encoding
// each of billions of values.
func (w *weights) matrix(name string, t llama.Type, rows, cols int, deviation float64) {
	const blocks = 1024
	random := rand.New(rand.NewPCG(uint64(len(w.tensors)), 0))
	values := make([]float32, blocks*t.Block())
	for i := range values {
		values[i] = float32(random.NormFloat64() * deviation)
	}
	size := t.RowSize(t.Block())
	pool, data := make([]byte, blocks*size), make([]byte, rows*t.RowSize(cols))
	llama.Quantize(t, values, t.Block(), pool)
	for at := 0; at < len(data); at += size {
		copy(data[at:at+size], pool[random.IntN(blocks)*size:])
	}
	w.add(name, t, data, uint64(cols), uint64(rows))
}
