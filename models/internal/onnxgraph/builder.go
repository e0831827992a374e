package onnxgraph

import (
	"context"
	"fmt"

	"github.com/gloss/gloss/models/internal/safetensors"
)

// A builder writes one model's graph. It lives for one call of Convert.
type builder struct {
	graph
	config
	ctx     context.Context
	tensors *safetensors.Set
	int8    bool
	root    string // what the names of the encoder's tensors begin with
	ids     string // the input's token ids
	mask    string // 1 for a token and 0 for padding, as int32
}

// An attention computes the self-attention whose tensors' names begin with prefix.
type attention func(x operand, prefix string) string

// build returns a model whose output is logits if the source has a classifier,
// and else last_hidden_state.
func (b *builder) build() ([]byte, error) {
	for _, root := range []string{"bert.", "roberta.", "deberta."} {
		if b.has(root + "embeddings.word_embeddings.weight") {
			b.root = root
		}
	}
	b.ids = b.input("input_ids")
	b.mask = b.op("Cast", in{b.input("attention_mask")}, intAttr("to", int(typeInt32)))
	x := b.op("Gather", in{b.table(b.root+"embeddings.word_embeddings.weight", anyRows), b.ids})
	var attend attention
	if b.Type == deberta {
		attend = b.debertaAttention()
	} else {
		x, attend = b.addPositions(x), b.bertAttention
	}
	gain, shift := b.norm(b.root + "embeddings.LayerNorm")
	x = b.op("LayerNormalization", in{x, gain, shift}, floatAttr("epsilon", b.Epsilon))

	head, classifies := b.findHead()
	for i := 0; i < b.Layers && b.ok(); i++ {
		layer := fmt.Sprintf("%sencoder.layer.%d.", b.root, i)
		attended := attend(b.operand(x, b.Hidden), layer+"attention.self.")
		if classifies && i == b.Layers-1 { // the head reads only the first token
			x, attended = b.firstToken(x), b.firstToken(attended)
		}
		x = b.residual(x, b.operand(attended, b.Hidden), layer+"attention.output.")
		x = b.feedForward(x, layer)
	}
	if !classifies {
		return b.finish(x, "last_hidden_state", named("batch"), named("tokens"), fixed(b.Hidden))
	}
	logits, labels := b.classify(x, head)
	return b.finish(logits, "logits", named("batch"), fixed(labels))
}

func (b *builder) feedForward(x, layer string) string {
	name := layer + "intermediate.dense"
	inner := b.op("BiasGelu", in{b.product(b.operand(x, b.Hidden), name, b.Inner), b.bias(name, b.Inner)}, fused)
	return b.residual(x, b.operand(inner, b.Inner), layer+"output.")
}

// residual ends half of a layer: LayerNorm(x + dense(y)).
func (b *builder) residual(x string, y operand, prefix string) string {
	gain, shift := b.norm(prefix + "LayerNorm")
	dense := prefix + "dense"
	return b.op("SkipLayerNormalization", in{b.product(y, dense, b.Hidden), x, gain, shift, b.bias(dense, b.Hidden)},
		floatAttr("epsilon", b.Epsilon), fused)
}

func (b *builder) norm(name string) (gain, shift string) {
	return b.floats(b.read(name+".weight", b.Hidden)), b.bias(name, b.Hidden)
}

func (b *builder) firstToken(x string) string {
	return b.op("Gather", in{x, b.ints(0)}, intAttr("axis", 1))
}

// positions returns first, first+1, ... for each token of the input.
func (b *builder) positions(first int) string {
	length := b.op("Gather", in{b.op("Shape", in{b.ids}), b.int(1)})
	return b.op("Range", in{b.int(first), b.op("Add", in{length, b.int(first)}), b.int(1)})
}

// A head classifies a sequence by its first token, with two linear layers.
type head struct {
	first, second string
	gelu          bool // between them; else tanh
}

func (b *builder) findHead() (head, bool) {
	h := map[string]head{
		bert:    {first: b.root + "pooler.dense", second: "classifier"},
		xlmr:    {first: "classifier.dense", second: "classifier.out_proj"},
		deberta: {first: "pooler.dense", second: "classifier", gelu: true},
	}[b.Type]
	return h, b.has(h.second + ".weight")
}

// classify applies the head, never quantised, to a [batch, 1, hidden] value.
func (b *builder) classify(x string, h head) (logits string, labels int) {
	t, ok := b.source(h.second+".weight", anyRows, b.Hidden)
	if !ok {
		return "", 0
	}
	x = b.linear(operand{value: b.op("Squeeze", in{x, b.ints(1)}), width: b.Hidden}, h.first, b.Hidden)
	if h.gelu {
		x = b.op("Gelu", in{x}, fused)
	} else {
		x = b.op("Tanh", in{x})
	}
	return b.linear(operand{value: x, width: b.Hidden}, h.second, t.Shape[0]), t.Shape[0]
}
