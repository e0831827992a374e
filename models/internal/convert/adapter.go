package convert

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/safetensors"
)

// The files of a PEFT adapter.
const (
	AdapterConfig  = "adapter_config.json"
	AdapterWeights = "adapter_model.safetensors"
)

// AdapterToGGUF converts the PEFT LoRA in the folder src, for a base model of that
// architecture and shape, into the file dst.
func AdapterToGGUF(ctx context.Context, src, dst, arch string, base llama.Shape) error {
	if _, known := architectures[arch]; !known {
		return fmt.Errorf("adapters for %s models must be converted to GGUF first, with llama.cpp's convert_lora_to_gguf.py", arch)
	}
	var c struct {
		Type   string         `json:"peft_type"`
		Rank   int            `json:"r"`
		Alpha  float64        `json:"lora_alpha"`
		Root   bool           `json:"use_rslora"`
		DoRA   bool           `json:"use_dora"`
		Ranks  map[string]any `json:"rank_pattern"`
		Alphas map[string]any `json:"alpha_pattern"`
	}
	if err := readJSON(filepath.Join(src, AdapterConfig), &c); err != nil {
		return err
	}
	if c.Type != "LORA" || c.Rank < 1 || c.DoRA || len(c.Ranks)+len(c.Alphas) > 0 {
		return errors.New("it is not a plain LoRA with one rank and one alpha: merge it into its model, and name that folder as the model")
	}
	if c.Root { // llama.cpp divides alpha by the rank, and rsLoRA by its root
		c.Alpha *= math.Sqrt(float64(c.Rank))
	}
	set, err := safetensors.OpenFiles(src, AdapterWeights)
	if err != nil {
		return err
	}
	defer set.Close()
	tensors, err := planAdapter(&config{
		ModelType: arch, Hidden: base.Width, Intermediate: base.FeedForward, Layers: base.Layers,
		Heads: base.Heads, KVHeads: base.KVHeads, HeadSize: base.HeadSize, Tied: true,
	}, set, c.Rank)
	if err != nil {
		return err
	}
	meta := []field{{"general.architecture", arch}, {"general.type", "adapter"}, {"adapter.type", "lora"}, {"adapter.lora.alpha", float32(c.Alpha)}}
	return writeFile(ctx, dst, meta, tensors, nil)
}

// planAdapter lists the two factors of each matrix that the adapter changes. The rows of
// the second are the matrix's own, and are reordered as those were.
func planAdapter(c *config, set *safetensors.Set, rank int) (tensors []*tensor, _ error) {
	left := set.Names()
	for _, r := range rules(c) {
		if len(r.shape) != 2 || !strings.HasPrefix(r.to, "blk.") {
			continue
		}
		module := "base_model.model." + strings.TrimSuffix(r.from, "weight")
		for _, factor := range []rule{
			{module + "lora_A.weight", r.to + ".lora_a", []int{rank, r.shape[1]}, 0},
			{module + "lora_B.weight", r.to + ".lora_b", []int{r.shape[0], rank}, r.head},
		} {
			source, ok := set.Tensor(factor.from)
			if !ok {
				continue
			}
			if !slices.Equal(source.Shape, factor.shape) {
				return nil, fmt.Errorf("%s has shape %v, and this model needs %v: name the model that it was trained on", factor.from, source.Shape, factor.shape)
			}
			tensors = append(tensors, &tensor{name: factor.to, source: source, rows: factor.shape[0], cols: factor.shape[1], kind: llama.F32, head: factor.head})
			left = slices.DeleteFunc(left, func(name string) bool { return name == factor.from })
		}
	}
	if len(left) > 0 {
		return nil, fmt.Errorf("%s is no factor of a matrix in this model's layers: name the model that it was trained on, or merge it into that", left[0])
	}
	return tensors, nil
}
