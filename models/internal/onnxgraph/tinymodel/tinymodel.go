// Package tinymodel generates small random encoders for tests, and computes
// their outputs straight from the architectures' definitions, with no code in
// common with the converter. Only package engine is the supported Go API.
package tinymodel

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/x448/float16"

	"github.com/gloss/gloss/kernels/onnx"
)

// The shape of every model.
const (
	Hidden = 32
	Length = 24 // tokens in the longest sequence

	inner, heads, layers, buckets, vocabulary = 48, 2, 2, 8, 30
	epsilon                                   = 1e-5
)

// A Model is a Hugging Face folder. Its tokenizer has [CLS] at 2, [SEP] at 3, and
// the words a to z from 4 on.
type Model struct {
	Dir string

	kind    string
	labels  int
	root    string
	tensors map[string]tensor
	random  *rand.Rand
}

type tensor struct {
	shape  []int
	values []float64
}

// NeedRuntime skips the test if models cannot be run.
func NeedRuntime(t *testing.T) {
	if !onnx.Available {
		t.Skip("built without -tags ORT")
	}
	if os.Getenv("GLOSS_LIB") == "" {
		t.Skip("GLOSS_LIB does not name the native libraries")
	}
}

// New writes a model whose kind is bert, xlm-roberta or deberta-v2. With labels
// it is a classifier. DeBERTa is stored as float16.
func New(t *testing.T, kind string, labels ...string) *Model {
	m := &Model{Dir: t.TempDir(), kind: kind, labels: len(labels), tensors: map[string]tensor{}, random: rand.New(rand.NewPCG(1, 2))}
	if len(labels) > 0 {
		m.root = map[string]string{"bert": "bert.", "xlm-roberta": "roberta.", "deberta-v2": "deberta."}[kind]
	}
	m.generate()
	names := map[int]string{}
	for i, label := range labels {
		names[i] = label
	}
	config := map[string]any{
		"model_type": kind, "hidden_size": Hidden, "intermediate_size": inner, "num_attention_heads": heads,
		"num_hidden_layers": layers, "max_position_embeddings": Length + m.firstPosition(), "pad_token_id": 1,
		"layer_norm_eps": epsilon, "hidden_act": "gelu", "id2label": names,
	}
	if kind == "deberta-v2" {
		config["relative_attention"], config["share_att_key"], config["position_biased_input"] = true, true, false
		config["position_buckets"], config["norm_rel_ebd"], config["pos_att_type"] = buckets, "layer_norm", []string{"p2c", "c2p"}
	}
	words := map[string]int{"[UNK]": 0, "[PAD]": 1, "[CLS]": 2, "[SEP]": 3}
	for i := range 26 {
		words[string(rune('a'+i))] = 4 + i
	}
	Write(t, m.Dir, "config.json", marshal(t, config))
	Write(t, m.Dir, "tokenizer.json", `{"pre_tokenizer": {"type": "BertPreTokenizer"},
		"post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
		"model": {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##", "vocab": `+marshal(t, words)+`}}`)
	Write(t, m.Dir, "model.safetensors", m.safetensors(t))
	return m
}

// Write puts a file into dir.
func Write(t *testing.T, dir, name, content string) {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func marshal(t *testing.T, v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (m *Model) firstPosition() int {
	if m.kind == "xlm-roberta" {
		return 2
	}
	return 0
}

// projections returns the names of a layer's query, key and value.
func (m *Model) projections(layer string) (q, k, v string) {
	suffix := map[string]string{"deberta-v2": "_proj"}[m.kind]
	layer += "attention.self."
	return layer + "query" + suffix, layer + "key" + suffix, layer + "value" + suffix
}

// head returns the names of the classifier's two layers.
func (m *Model) head() (first, second string) {
	switch m.kind {
	case "bert":
		return "bert.pooler.dense", "classifier"
	case "xlm-roberta":
		return "classifier.dense", "classifier.out_proj"
	}
	return "pooler.dense", "classifier"
}

func (m *Model) layer(i int) string { return fmt.Sprintf("%sencoder.layer.%d.", m.root, i) }

func (m *Model) generate() {
	add := func(name string, mean, spread float64, shape ...int) {
		n := 1
		for _, size := range shape {
			n *= size
		}
		values := make([]float64, n)
		for i := range values { // rounded so that either storage is exact
			values[i] = float64(float16.Fromfloat32(float32(mean + spread*m.random.NormFloat64())).Float32())
		}
		m.tensors[name] = tensor{shape, values}
	}
	linear := func(name string, outputs, inputs int) {
		add(name+".weight", 0, 0.2, outputs, inputs)
		add(name+".bias", 0, 0.2, outputs)
	}
	norm := func(name string) {
		add(name+".weight", 1, 0.2, Hidden)
		add(name+".bias", 0, 0.2, Hidden)
	}
	add(m.root+"embeddings.word_embeddings.weight", 0, 1, vocabulary, Hidden)
	norm(m.root + "embeddings.LayerNorm")
	if m.kind == "deberta-v2" {
		add(m.root+"encoder.rel_embeddings.weight", 0, 1, 2*buckets, Hidden)
		norm(m.root + "encoder.LayerNorm")
	} else {
		add(m.root+"embeddings.position_embeddings.weight", 0, 1, Length+m.firstPosition(), Hidden)
		add(m.root+"embeddings.token_type_embeddings.weight", 0, 1, 2, Hidden)
	}
	for i := range layers {
		layer := m.layer(i)
		q, k, v := m.projections(layer)
		for _, name := range []string{q, k, v, layer + "attention.output.dense"} {
			linear(name, Hidden, Hidden)
		}
		linear(layer+"intermediate.dense", inner, Hidden)
		linear(layer+"output.dense", Hidden, inner)
		norm(layer + "attention.output.LayerNorm")
		norm(layer + "output.LayerNorm")
	}
	if m.labels > 0 {
		first, second := m.head()
		linear(first, Hidden, Hidden)
		linear(second, m.labels, Hidden)
	}
}

func (m *Model) safetensors(t *testing.T) string {
	header := map[string]any{}
	var data []byte
	for name, tensor := range m.tensors {
		start, dtype := len(data), "F32"
		for _, v := range tensor.values {
			var stored any = float32(v)
			if m.kind == "deberta-v2" {
				stored, dtype = float16.Fromfloat32(float32(v)).Bits(), "F16"
			}
			data, _ = binary.Append(data, binary.LittleEndian, stored) // both types have a fixed size
		}
		header[name] = map[string]any{"dtype": dtype, "shape": tensor.shape, "data_offsets": []int{start, len(data)}}
	}
	text := marshal(t, header)
	return string(binary.LittleEndian.AppendUint64(nil, uint64(len(text)))) + text + string(data)
}
