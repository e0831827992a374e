package tinymodel

import (
	"math"
	"slices"
)

// Forward returns a classifier's logits, or else the tokens' hidden states end
// to end.
func (m *Model) Forward(ids, segments []uint32) []float64 {
	var x [][]float64
	for i, id := range ids {
		e := m.row("embeddings.word_embeddings", int(id))
		if m.kind != "deberta-v2" {
			e = add(e, m.row("embeddings.position_embeddings", m.firstPosition()+i))
			e = add(e, m.row("embeddings.token_type_embeddings", int(segments[i])))
		}
		x = append(x, m.norm(m.root+"embeddings.LayerNorm", e))
	}
	for l := range layers {
		layer := m.layer(l)
		for i, attended := range m.attend(layer, x) {
			h := m.norm(layer+"attention.output.LayerNorm", add(x[i], m.linear(layer+"attention.output.dense", attended)))
			fed := m.linear(layer+"output.dense", apply(gelu, m.linear(layer+"intermediate.dense", h)))
			x[i] = m.norm(layer+"output.LayerNorm", add(h, fed))
		}
	}
	if m.labels == 0 {
		return slices.Concat(x...)
	}
	activation := math.Tanh
	if m.kind == "deberta-v2" {
		activation = gelu
	}
	first, second := m.head()
	return m.linear(second, apply(activation, m.linear(first, x[0])))
}

func (m *Model) attend(layer string, x [][]float64) (out [][]float64) {
	const size = Hidden / heads
	query, key, value := m.projections(layer)
	for i := range x {
		var joined []float64
		for h := range heads {
			part := func(name string, v []float64) []float64 { return m.linear(name, v)[h*size : (h+1)*size] }
			q, mixed, total := part(query, x[i]), make([]float64, size), 0.0
			for j := range x {
				k := part(key, x[j])
				score := dot(q, k) / math.Sqrt(size)
				if m.kind == "deberta-v2" {
					r := m.norm(m.root+"encoder.LayerNorm", m.row("encoder.rel_embeddings", relativeRow(i-j)))
					score = (dot(q, k) + dot(q, part(key, r)) + dot(k, part(query, r))) / math.Sqrt(3*size)
				}
				weight := math.Exp(score)
				mixed = add(mixed, apply(func(v float64) float64 { return v * weight }, part(value, x[j])))
				total += weight
			}
			joined = append(joined, apply(func(v float64) float64 { return v / total }, mixed)...)
		}
		out = append(out, joined)
	}
	return out
}

// relativeRow is DeBERTa's bucketing, worked out for 8 buckets and 24 positions:
// exact up to 4, then in steps of the cube root of 23/4, at 7.2, 12.8 and 23.
func relativeRow(distance int) int {
	bucket := [Length]int{0, 1, 2, 3, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7}
	if distance < 0 {
		return buckets - bucket[-distance]
	}
	return buckets + bucket[distance]
}

func (m *Model) row(table string, i int) []float64 {
	return m.tensors[m.root+table+".weight"].values[i*Hidden : (i+1)*Hidden]
}

func (m *Model) linear(name string, x []float64) (y []float64) {
	for row := range slices.Chunk(m.tensors[name+".weight"].values, len(x)) {
		y = append(y, dot(row, x))
	}
	return add(y, m.tensors[name+".bias"].values)
}

func (m *Model) norm(name string, x []float64) []float64 {
	mean := dot(x, slices.Repeat([]float64{1}, Hidden)) / Hidden
	y := apply(func(v float64) float64 { return v - mean }, x)
	deviation := math.Sqrt(dot(y, y)/Hidden + epsilon)
	for i, gain := range m.tensors[name+".weight"].values {
		y[i] *= gain / deviation
	}
	return add(y, m.tensors[name+".bias"].values)
}

func gelu(v float64) float64 { return v * (1 + math.Erf(v/math.Sqrt2)) / 2 }

func apply(f func(float64) float64, x []float64) (y []float64) {
	for _, v := range x {
		y = append(y, f(v))
	}
	return y
}

func add(a, b []float64) (sum []float64) {
	for i := range a {
		sum = append(sum, a[i]+b[i])
	}
	return sum
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
