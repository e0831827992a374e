package onnxgraph

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Model types, as config.json spells them. DeBERTa-v3 kept v2's architecture.
const (
	bert    = "bert"
	xlmr    = "xlm-roberta"
	deberta = "deberta-v2"
)

// maxSize bounds every size in config.json, far above any real encoder's.
const maxSize = 1 << 16

type config struct {
	Type          string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	Hidden        int      `json:"hidden_size"`
	Inner         int      `json:"intermediate_size"`
	Heads         int      `json:"num_attention_heads"`
	Layers        int      `json:"num_hidden_layers"`
	Positions     int      `json:"max_position_embeddings"`
	Pad           int      `json:"pad_token_id"`
	Epsilon       float32  `json:"layer_norm_eps"`
	Activation    string   `json:"hidden_act"`
	PositionType  string   `json:"position_embedding_type"`

	// DeBERTa
	Relative         bool   `json:"relative_attention"`
	Buckets          int    `json:"position_buckets"`
	MaxDistance      int    `json:"max_relative_positions"`
	SharedKeys       bool   `json:"share_att_key"`
	Absolute         bool   `json:"position_biased_input"`
	RelativeNorm     string `json:"norm_rel_ebd"`
	RelativeTerms    any    `json:"pos_att_type"` // a list, or one string joined by |
	Convolution      int    `json:"conv_kernel_size"`
	Segments         int    `json:"type_vocab_size"`
	PoolerActivation string `json:"pooler_hidden_act"`
}

// readConfig refuses every setting that the graphs would compute wrongly.
func readConfig(path string) (config, error) {
	c := config{Epsilon: 1e-12, Activation: "gelu", PositionType: "absolute", Absolute: true, PoolerActivation: "gelu"}
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s is damaged, so fetch the model again: %w", path, err)
	}
	if c.MaxDistance < 1 {
		c.MaxDistance = c.Positions
	}
	if what := c.unsupported(); what != "" {
		return c, fmt.Errorf("%s is not supported: choose a BERT, XLM-RoBERTa or DeBERTa-v3 model, or a ready ONNX export", what)
	}
	return c, nil
}

func (c config) unsupported() string {
	sizes := []int{c.Hidden, c.Inner, c.Heads, c.Layers, c.Positions}
	switch {
	case c.Type != bert && c.Type != xlmr && c.Type != deberta:
		return fmt.Sprintf("the model type %q", c.Type)
	case slices.Min(sizes) < 1 || slices.Max(sizes) > maxSize || c.Hidden%c.Heads != 0:
		return fmt.Sprintf("a model of width %d and %d, with %d heads, %d layers and %d positions,", c.Hidden, c.Inner, c.Heads, c.Layers, c.Positions)
	case c.Activation != "gelu":
		return fmt.Sprintf("the activation %q", c.Activation)
	case c.PositionType != "absolute":
		return fmt.Sprintf("the position embedding %q", c.PositionType)
	case c.Type == deberta && !c.isV3():
		return "DeBERTa with other settings than v3's"
	case slices.ContainsFunc(c.Architectures, func(a string) bool { return strings.HasSuffix(a, "ForTokenClassification") }):
		return "a model that classifies tokens"
	}
	return ""
}

func (c config) isV3() bool {
	terms := fmt.Sprint(c.RelativeTerms)
	return c.Relative && c.SharedKeys && !c.Absolute && c.Convolution == 0 && c.Segments == 0 &&
		c.Buckets >= 2 && c.Buckets <= maxSize && c.MaxDistance-1 > c.Buckets/2 &&
		c.RelativeNorm == "layer_norm" && c.PoolerActivation == "gelu" &&
		strings.Contains(terms, "c2p") && strings.Contains(terms, "p2c")
}

func (c config) headSize() int { return c.Hidden / c.Heads }
