package convert

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/safetensors"
)

// A tensor is one array of the output, and where it comes from.
type tensor struct {
	name       string
	source     safetensors.Tensor
	rows, cols int
	kind       llama.Type
	head       int   // if not 0, the two halves of every so many rows are interleaved
	offset     int64 // in the output file; set by writeHeader
}

func (t *tensor) size() int64 { return int64(t.rows) * int64(t.kind.RowSize(t.cols)) }

// A rule names a tensor in both formats and gives the shape that it must have.
type rule struct {
	from, to string
	shape    []int
	head     int
}

// layerRules are those of one layer, without its prefix.
func layerRules(c *config) []rule {
	arch, head := architectures[c.ModelType], 0
	if arch.interleave {
		head = c.HeadSize
	}
	q, kv := c.Heads*c.HeadSize, c.KVHeads*c.HeadSize
	all := []rule{
		{"input_layernorm.weight", "attn_norm.weight", []int{c.Hidden}, 0},
		{"self_attn.q_proj.weight", "attn_q.weight", []int{q, c.Hidden}, head},
		{"self_attn.k_proj.weight", "attn_k.weight", []int{kv, c.Hidden}, head},
		{"self_attn.v_proj.weight", "attn_v.weight", []int{kv, c.Hidden}, 0},
		{"self_attn.o_proj.weight", "attn_output.weight", []int{c.Hidden, q}, 0},
		{"post_attention_layernorm.weight", "ffn_norm.weight", []int{c.Hidden}, 0},
		{"mlp.gate_proj.weight", "ffn_gate.weight", []int{c.Intermediate, c.Hidden}, 0},
		{"mlp.up_proj.weight", "ffn_up.weight", []int{c.Intermediate, c.Hidden}, 0},
		{"mlp.down_proj.weight", "ffn_down.weight", []int{c.Hidden, c.Intermediate}, 0},
	}
	if arch.biased {
		all = append(all,
			rule{"self_attn.q_proj.bias", "attn_q.bias", []int{q}, 0},
			rule{"self_attn.k_proj.bias", "attn_k.bias", []int{kv}, 0},
			rule{"self_attn.v_proj.bias", "attn_v.bias", []int{kv}, 0})
	}
	return all
}

func rules(c *config) []rule {
	all := []rule{{"model.embed_tokens.weight", "token_embd.weight", []int{c.Vocabulary, c.Hidden}, 0}}
	for i := range c.Layers {
		for _, r := range layerRules(c) {
			r.from, r.to = fmt.Sprintf("model.layers.%d.%s", i, r.from), fmt.Sprintf("blk.%d.%s", i, r.to)
			all = append(all, r)
		}
	}
	all = append(all, rule{"model.norm.weight", "output_norm.weight", []int{c.Hidden}, 0})
	if !c.Tied {
		all = append(all, rule{"lm_head.weight", "output.weight", []int{c.Vocabulary, c.Hidden}, 0})
	}
	return all
}

// plan lists the output's tensors. A weight that no rule covers is an error,
// because a model converted without it would load and answer wrongly.
func plan(c *config, set *safetensors.Set, matrices llama.Type) ([]*tensor, error) {
	var tensors []*tensor
	used := map[string]bool{"lm_head.weight": true} // a tied model may store it all the same
	for _, r := range rules(c) {
		source, ok := set.Tensor(r.from)
		if !ok {
			return nil, fmt.Errorf("the weights lack %s; take config.json and the weights from one model", r.from)
		}
		if !slices.Equal(source.Shape, r.shape) {
			return nil, fmt.Errorf("%s has shape %v, and config.json says %v; take both from one unquantised model", r.from, source.Shape, r.shape)
		}
		used[r.from] = true
		t := &tensor{name: r.to, source: source, rows: 1, cols: r.shape[0], kind: llama.F32, head: r.head}
		if len(r.shape) == 2 {
			t.rows, t.cols = r.shape[0], r.shape[1]
			output := r.to == "output.weight" || r.to == "token_embd.weight" && c.Tied
			t.kind = matrixType(matrices, t.cols, output)
		}
		tensors = append(tensors, t)
	}
	for _, name := range set.Names() {
		if !used[name] && !strings.HasSuffix(name, ".rotary_emb.inv_freq") {
			return nil, fmt.Errorf("there is no rule to convert the weight %s: %s", name, useReadyGGUF)
		}
	}
	return tensors, nil
}

// matrixType gives the output layer more bits, since its errors reach the
// logits directly, and widens any type whose blocks do not divide the row.
func matrixType(wanted llama.Type, cols int, output bool) llama.Type {
	if output && wanted == llama.Q4_0 {
		wanted = llama.Q6_K
	}
	for _, t := range []llama.Type{wanted, llama.Q8_0} {
		if cols%t.Block() == 0 {
			return t
		}
	}
	return llama.F16
}
