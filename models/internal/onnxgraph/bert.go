package onnxgraph

// addPositions adds the position and segment embeddings of BERT and XLM-RoBERTa.
func (b *builder) addPositions(x string) string {
	first := 0
	if b.Type == xlmr {
		first = b.Pad + 1
	}
	segments := b.table(b.root+"embeddings.token_type_embeddings.weight", anyRows)
	positions := b.table(b.root+"embeddings.position_embeddings.weight", b.Positions)
	x = b.op("Add", in{x, b.op("Gather", in{segments, b.input("token_type_ids")})})
	return b.op("Add", in{x, b.op("Gather", in{positions, b.positions(first)})})
}

func (b *builder) bertAttention(x operand, prefix string) string {
	var inputs in
	var biases []float32
	for _, name := range []string{"query", "key", "value"} {
		inputs = append(inputs, b.product(x, prefix+name, b.Hidden))
		biases = append(biases, b.read(prefix+name+".bias", b.Hidden)...)
	}
	return b.op("MultiHeadAttention", append(inputs, b.floats(biases), b.mask), intAttr("num_heads", b.Heads), fused)
}
