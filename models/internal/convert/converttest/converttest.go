// Package converttest makes tiny Hugging Face models with random weights, for
// tests. Only package engine is the supported Go API.
package converttest

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A Folder is the contents of files, by slash-separated name.
type Folder map[string][]byte

// Write puts the files under dir, and returns dir.
func (f Folder) Write(t testing.TB, dir string) string {
	t.Helper()
	for name, data := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Edit returns a copy of the folder with text replaced in one file.
func (f Folder) Edit(name, old, new string) Folder {
	f = maps.Clone(f)
	f[name] = []byte(strings.ReplaceAll(string(f[name]), old, new))
	return f
}

// Llama returns a one-layer language model with two heads and tied embeddings.
// Its tokens are the printable ASCII characters from "!" on, then "ab" (94),
// the added tokens <|im_end|> (95) and <think> (96), and three unused ones.
func Llama(width int, seed uint64) Folder { return decoder("llama", width, seed, map[string][]int{}) }

// Qwen2 is Llama with the biases and the normaliser of that family.
func Qwen2(width int, seed uint64) Folder {
	return decoder("qwen2", width, seed, map[string][]int{
		layer + "self_attn.q_proj.bias": {width}, layer + "self_attn.k_proj.bias": {width / 2}, layer + "self_attn.v_proj.bias": {width / 2},
	}).Edit("tokenizer.json", `"pre_tokenizer"`, `"normalizer":{"type":"NFC"},"pre_tokenizer"`)
}

// LoRA returns a PEFT adapter of rank 2 for the first layer's queries, in a model of that width.
func LoRA(width int, seed uint64) Folder {
	const module = "base_model.model." + layer + "self_attn.q_proj."
	return Folder{
		"adapter_config.json":       marshal(object{"peft_type": "LORA", "r": 2, "lora_alpha": 4, "use_dora": false}),
		"adapter_model.safetensors": weights(seed, map[string][]int{module + "lora_A.weight": {2, width}, module + "lora_B.weight": {width, 2}}),
	}
}

const layer = "model.layers.0."

func decoder(family string, width int, seed uint64, shapes map[string][]int) Folder {
	const inner, tokens = 1100, 100
	maps.Copy(shapes, map[string][]int{
		"model.embed_tokens.weight":               {tokens, width},
		"model.norm.weight":                       {width},
		layer + "input_layernorm.weight":          {width},
		layer + "post_attention_layernorm.weight": {width},
		layer + "self_attn.q_proj.weight":         {width, width},
		layer + "self_attn.k_proj.weight":         {width / 2, width},
		layer + "self_attn.v_proj.weight":         {width / 2, width},
		layer + "self_attn.o_proj.weight":         {width, width},
		layer + "mlp.gate_proj.weight":            {inner, width},
		layer + "mlp.up_proj.weight":              {inner, width},
		layer + "mlp.down_proj.weight":            {width, inner},
	})
	vocab := map[string]int{"ab": 94}
	for c := '!'; c <= '~'; c++ {
		vocab[string(c)] = int(c - '!')
	}
	return Folder{
		"config.json": marshal(object{
			"model_type": family, "hidden_size": width, "intermediate_size": inner, "vocab_size": tokens,
			"num_hidden_layers": 1, "num_attention_heads": 2, "num_key_value_heads": 1, "rope_scaling": nil,
			"max_position_embeddings": 512, "tie_word_embeddings": true, "bos_token_id": nil, "eos_token_id": []int{95},
		}),
		"tokenizer.json": marshal(object{
			"added_tokens":  []object{{"id": 95, "content": "<|im_end|>", "special": true}, {"id": 96, "content": "<think>", "special": false}},
			"pre_tokenizer": object{"type": "ByteLevel"},
			"model":         object{"type": "BPE", "vocab": vocab, "merges": [][]string{{"a", "b"}}},
		}),
		"tokenizer_config.json": marshal(object{"chat_template": "{{ messages }}"}),
		"model.safetensors":     weights(seed, shapes),
	}
}

// BERT returns a one-layer encoder. Its tokenizer.json is empty, so it can be
// converted but not run.
func BERT(seed uint64) Folder {
	const width = 32
	shapes := map[string][]int{}
	for _, table := range []string{"word", "position", "token_type"} {
		shapes["embeddings."+table+"_embeddings.weight"] = []int{16, width}
	}
	for _, name := range []string{"attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense"} {
		shapes["encoder.layer.0."+name+".weight"] = []int{width, width}
		shapes["encoder.layer.0."+name+".bias"] = []int{width}
	}
	for _, name := range []string{"embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"} {
		shapes[name+".LayerNorm.weight"] = []int{width}
		shapes[name+".LayerNorm.bias"] = []int{width}
	}
	return Folder{
		"config.json": marshal(object{
			"model_type": "bert", "hidden_size": width, "intermediate_size": width,
			"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 16,
		}),
		"tokenizer.json":    marshal(object{}),
		"model.safetensors": weights(seed, shapes),
	}
}

// weights returns a safetensors file of BF16 values between -1 and 1.
func weights(seed uint64, shapes map[string][]int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	header := object{}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		begin, count := len(data), 1
		for _, n := range shapes[name] {
			count *= n
		}
		for range count {
			data = binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(2*random.Float32()-1)>>16))
		}
		header[name] = object{"dtype": "BF16", "shape": shapes[name], "data_offsets": []int{begin, len(data)}}
	}
	text := marshal(header)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data)
}

type object = map[string]any

func marshal(v object) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}
