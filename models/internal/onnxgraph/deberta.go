package onnxgraph

import (
	"math"
	"slices"
)

// debertaAttention returns DeBERTa's disentangled attention. The score of query
// i for key j has three terms: the two tokens' contents, i's content against the
// embedding of the distance i-j as a key, and j's against it as a query.
func (b *builder) debertaAttention() attention {
	embeddings := b.relativeEmbeddings()
	first, end, index := b.relativeIndex()
	scale := float32(1 / math.Sqrt(float64(3*b.headSize())))
	byHead := func(x string) string {
		return b.op("Transpose", in{b.op("Reshape", in{x, b.ints(0, 0, b.Heads, b.headSize())})}, intsAttr("perm", 0, 2, 1, 3))
	}
	// term picks each pair's score from the dot products of left's rows and right's.
	term := func(left, right string, distanceAxis int) string {
		all := b.op("FusedMatMul", in{left, right}, intAttr("transB", 1), floatAttr("alpha", scale), fused)
		return b.op("GatherElements", in{all, index}, intAttr("axis", distanceAxis))
	}
	return func(x operand, prefix string) string {
		distances := func(name string) string {
			return b.op("Slice", in{b.project(embeddings, prefix+name), first, end, b.ints(1)})
		}
		q := b.linear(x, prefix+"query_proj", b.Hidden)
		k := b.linear(x, prefix+"key_proj", b.Hidden)
		v := b.linear(x, prefix+"value_proj", b.Hidden)
		relative := b.op("Add", in{term(byHead(q), distances("key_proj"), 3), term(distances("query_proj"), byHead(k), 2)})
		return b.op("MultiHeadAttention", in{q, k, v, "", b.mask, relative}, intAttr("num_heads", b.Heads), floatAttr("scale", scale), fused)
	}
}

// relativeIndex returns the range of relative embeddings that an input of this
// length can reach, and for each [batch, head, i, j] the row within that range.
func (b *builder) relativeIndex() (first, end, index string) {
	var rows []int
	for distance := 1 - b.Positions; distance < b.Positions; distance++ {
		rows = append(rows, b.bucket(distance))
	}
	positions := b.positions(0)
	distance := b.op("Sub", in{b.op("Unsqueeze", in{positions, b.ints(1)}), positions})
	row := b.op("Gather", in{b.ints(rows...), b.op("Add", in{distance, b.int(b.Positions - 1)})})
	first = b.op("Reshape", in{b.op("ReduceMin", in{row}), b.ints(1)})
	end = b.op("Add", in{b.op("Reshape", in{b.op("ReduceMax", in{row}), b.ints(1)}), b.ints(1)})
	batch := b.op("Shape", in{b.ids}, intAttr("end", 1))
	shape := b.op("Concat", in{batch, b.ints(b.Heads, 1, 1)}, intAttr("axis", 0))
	index = b.op("Expand", in{b.op("Cast", in{b.op("Sub", in{row, first})}, intAttr("to", int(typeInt32))), shape})
	return first, end, index
}

// bucket returns the embedding's row for a distance: near ones have a row each,
// and far ones share rows on a logarithmic scale.
func (c config) bucket(distance int) int {
	d, near := float64(distance), float64(c.Buckets/2)
	if far := math.Abs(d); far > near {
		d = math.Copysign(near+math.Ceil(math.Log(far/near)/math.Log(float64(c.MaxDistance-1)/near)*(near-1)), d)
	}
	return min(max(int(d)+c.Buckets, 0), 2*c.Buckets-1)
}

// relativeEmbeddings returns the embeddings of distances, layer-normalised.
func (b *builder) relativeEmbeddings() []float32 {
	rows := b.read(b.root+"encoder.rel_embeddings.weight", 2*b.Buckets, b.Hidden)
	gain := b.read(b.root+"encoder.LayerNorm.weight", b.Hidden)
	shift := b.read(b.root+"encoder.LayerNorm.bias", b.Hidden)
	if !b.ok() {
		return nil
	}
	for row := range slices.Chunk(rows, b.Hidden) {
		var mean, variance float64
		for _, v := range row {
			mean += float64(v) / float64(len(row))
		}
		for _, v := range row {
			variance += (float64(v) - mean) * (float64(v) - mean) / float64(len(row))
		}
		for i, v := range row {
			row[i] = float32((float64(v)-mean)/math.Sqrt(variance+float64(b.Epsilon)))*gain[i] + shift[i]
		}
	}
	return rows
}

// project adds the relative embeddings after the named linear layer, as
// [head, row, head size]. They do not depend on the input, and computing them
// here spares every load the work.
func (b *builder) project(embeddings []float32, name string) string {
	w, bias := b.read(name+".weight", b.Hidden, b.Hidden), b.read(name+".bias", b.Hidden)
	var projected []float32
	for head := 0; head < b.Heads && b.ok(); head++ {
		for row := range slices.Chunk(embeddings, b.Hidden) {
			for out := head * b.headSize(); out < (head+1)*b.headSize(); out++ {
				projected = append(projected, bias[out]+dot(row, w[out*b.Hidden:]))
			}
		}
	}
	return b.externalFloats(projected, b.Heads, 2*b.Buckets, b.headSize())
}

// dot keeps four sums, so that the additions need not wait for one another.
func dot(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, v := range a {
		s0 += v * b[i]
	}
	return s0 + s1 + s2 + s3
}
