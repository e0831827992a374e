package convert

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An architecture is one way in which a Llama-shaped decoder can differ.
type architecture struct {
	// interleave is set where llama.cpp rotates neighbouring dimensions of a
	// head, while transformers rotates its two halves.
	interleave bool
	// noRopeStep is the period of layers without positions that llama.cpp assumes.
	noRopeStep int
	// biased is set where queries, keys and values have a bias.
	biased bool
}

// architectures is keyed by config.json's model_type, which is also GGUF's name.
var architectures = map[string]architecture{
	"llama":   {interleave: true},
	"qwen2":   {biased: true},
	"smollm3": {interleave: true, noRopeStep: 4},
}

// Limits far above any real model, so that a damaged config.json cannot ask for
// an absurd allocation.
const (
	maxDimension = 1 << 22
	maxLayers    = 512
)

const useReadyGGUF = "name a ready GGUF file of this model instead"

// config is the part of config.json that a conversion needs.
type config struct {
	ModelType    string  `json:"model_type"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	KVHeads      int     `json:"num_key_value_heads"`
	HeadSize     int     `json:"head_dim"`
	Context      int     `json:"max_position_embeddings"`
	Vocabulary   int     `json:"vocab_size"`
	Activation   string  `json:"hidden_act"`
	Epsilon      float32 `json:"rms_norm_eps"`
	Tied         bool    `json:"tie_word_embeddings"`
	NoRopeStep   int     `json:"no_rope_layer_interval"`
	Sliding      bool    `json:"use_sliding_window"`
	BOS          tokenID `json:"bos_token_id"`
	EOS          tokenID `json:"eos_token_id"`

	RopeTheta   float32        `json:"rope_theta"`
	RopeScaling map[string]any `json:"rope_scaling"`
	// Rope replaces the two fields above from transformers 5 on.
	Rope struct {
		Theta float32 `json:"rope_theta"`
		Type  string  `json:"rope_type"`
	} `json:"rope_parameters"`
}

// A tokenID is written as null, a number, or a list of which the first counts.
type tokenID []uint32

func (t *tokenID) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && string(data) != "null" {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]uint32)(t))
}

func readConfig(src string) (*config, error) {
	path := filepath.Join(src, "config.json")
	c := &config{Activation: "silu", Epsilon: 1e-6, RopeTheta: 10000}
	if err := readJSON(path, c); err != nil {
		return nil, err
	}
	arch, ok := architectures[c.ModelType]
	if !ok {
		known := strings.Join(slices.Sorted(maps.Keys(architectures)), ", ")
		return nil, fmt.Errorf("the model is of type %q, and the language models that Gloss converts are %s: %s", c.ModelType, known, useReadyGGUF)
	}
	c.KVHeads = cmp.Or(c.KVHeads, c.Heads)
	c.HeadSize = cmp.Or(c.HeadSize, c.Hidden/max(c.Heads, 1))
	c.RopeTheta = cmp.Or(c.Rope.Theta, c.RopeTheta)
	sizes := []int{c.Hidden, c.Intermediate, c.Layers, c.Heads, c.KVHeads, c.HeadSize, c.Vocabulary}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > maxDimension || c.Layers > maxLayers ||
		c.Context < 1 || c.Heads%c.KVHeads != 0 || c.HeadSize%2 != 0 {
		return nil, fmt.Errorf("%s has missing or impossible sizes; download or copy it again", path)
	}

	var feature string
	switch {
	case len(c.RopeScaling) > 0 || cmp.Or(c.Rope.Type, "default") != "default":
		feature = "RoPE scaling"
	case c.Activation != "silu":
		feature = "the activation " + c.Activation
	case c.Sliding:
		feature = "a sliding window"
	case c.NoRopeStep != 0 && c.NoRopeStep != arch.noRopeStep:
		feature = "an unusual pattern of layers without RoPE"
	default:
		return c, nil
	}
	return nil, fmt.Errorf("the model uses %s, which Gloss does not convert: %s", feature, useReadyGGUF)
}

func (c *config) fields() []field {
	prefix := c.ModelType + "."
	return []field{
		{"general.architecture", c.ModelType},
		{prefix + "vocab_size", uint32(c.Vocabulary)},
		{prefix + "context_length", uint32(c.Context)},
		{prefix + "embedding_length", uint32(c.Hidden)},
		{prefix + "feed_forward_length", uint32(c.Intermediate)},
		{prefix + "block_count", uint32(c.Layers)},
		{prefix + "attention.head_count", uint32(c.Heads)},
		{prefix + "attention.head_count_kv", uint32(c.KVHeads)},
		{prefix + "attention.key_length", uint32(c.HeadSize)},
		{prefix + "attention.value_length", uint32(c.HeadSize)},
		{prefix + "attention.layer_norm_rms_epsilon", c.Epsilon},
		{prefix + "rope.dimension_count", uint32(c.HeadSize)},
		{prefix + "rope.freq_base", c.RopeTheta},
	}
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}
