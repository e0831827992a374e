package encoder

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// A pooling folds one more token's value into a dimension of a text's vector,
// which starts as the first token's.
type pooling func(pooled, next float32) float32

// The vector is scaled to unit length afterwards, so a sum serves for any mean.
func sum(pooled, next float32) float32 { return pooled + next }

const modePrefix = "pooling_mode_"

var poolings = map[string]pooling{
	"mean_tokens":          sum,
	"mean_sqrt_len_tokens": sum,
	"cls_token":            func(first, _ float32) float32 { return first },
	"lasttoken":            func(_, next float32) float32 { return next },
	"max_tokens":           func(pooled, next float32) float32 { return max(pooled, next) },
}

// readPooling returns the pooling that dir asks for, and the mean by default.
func readPooling(dir string) (pooling, error) {
	path := filepath.Join(dir, "1_Pooling", "config.json")
	var settings map[string]any
	if err := readJSON(path, &settings); err != nil {
		return nil, err
	}
	var modes []string
	for key, on := range settings {
		if mode, ok := strings.CutPrefix(key, modePrefix); ok && on == true {
			modes = append(modes, mode)
		}
	}
	if len(modes) == 0 {
		return sum, nil
	}
	if len(modes) > 1 || poolings[modes[0]] == nil {
		slices.Sort(modes)
		return nil, fmt.Errorf("%s asks for pooling by %s: choose a model that takes one of the mean, the maximum, the first token or the last", path, strings.Join(modes, " and "))
	}
	return poolings[modes[0]], nil
}

// vector pools the tokens' states, which lie end to end, to unit length.
func (pool pooling) vector(states []float32, width int) []float32 {
	v := slices.Clone(states[:width])
	for state := range slices.Chunk(states[width:], width) {
		for i, x := range state {
			v[i] = pool(v[i], x)
		}
	}
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	if squares > 0 {
		scale := float32(1 / math.Sqrt(squares))
		for i := range v {
			v[i] *= scale
		}
	}
	return v
}
