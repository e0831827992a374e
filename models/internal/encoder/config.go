package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// config is the part of config.json that matters at run time.
type config struct {
	Type      string         `json:"model_type"`
	Hidden    int            `json:"hidden_size"`
	Inner     int            `json:"intermediate_size"`
	Layers    int            `json:"num_hidden_layers"`
	Positions int            `json:"max_position_embeddings"`
	Pad       int            `json:"pad_token_id"`
	Buckets   int            `json:"position_buckets"` // DeBERTa's relative positions, each way
	Labels    map[int]string `json:"id2label"`
}

func readConfig(dir string) (config, error) {
	var c struct {
		config
		// DistilBERT's names for the same things.
		Dim       int
		HiddenDim int `json:"hidden_dim"`
		NLayers   int `json:"n_layers"`
	}
	path := filepath.Join(dir, "config.json")
	if err := readJSON(path, &c); err != nil {
		return config{}, err
	}
	c.Hidden, c.Inner, c.Layers = cmp.Or(c.Hidden, c.Dim), cmp.Or(c.Inner, c.HiddenDim), cmp.Or(c.Layers, c.NLayers)
	if min(c.Hidden, c.Inner, c.Layers, c.Positions) <= 0 {
		return config{}, fmt.Errorf("%s does not describe a text encoder: it needs hidden_size, intermediate_size, num_hidden_layers and max_position_embeddings", path)
	}
	return c.config, nil
}

// readJSON leaves v as it is if the file does not exist.
func readJSON(path string, v any) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s is damaged, so fetch the model again: %w", path, err)
	}
	return nil
}

// positions returns the length of the longest sequence.
func (c config) positions() int {
	switch c.Type {
	case "roberta", "xlm-roberta", "camembert", "mpnet": // these count from after the padding id
		return c.Positions - c.Pad - 1
	}
	return c.Positions
}

// flops estimates the work for a sequence of n tokens. In each layer a token
// meets four square matrices and two feed-forward ones, and every token twice:
// as key and as value. In DeBERTa its query and key also meet each relative
// position in reach.
func (c config) flops(n int) float64 {
	met := 2 * n
	if c.Buckets > 0 {
		met += 2 * min(2*n-1, 2*c.Buckets)
	}
	return 2 * float64(c.Layers) * float64(n) * float64(c.Hidden) * float64(4*c.Hidden+2*c.Inner+met)
}
