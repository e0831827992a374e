package tokenizer

import (
	"bytes"

	jsoniter "github.com/json-iterator/go"
)

// A vocabulary is either of its two forms in tokenizer.json: an object of ids,
// or a list of pieces with their log-probabilities.
type vocabulary struct {
	ids     map[string]uint32
	scores  []float64 // by id; only in the list form
	longest int       // bytes in the longest piece
}

func (v *vocabulary) UnmarshalJSON(data []byte) error {
	it := jsoniter.ParseBytes(jsoniter.ConfigDefault, data)
	v.ids = make(map[string]uint32, bytes.Count(data, []byte(`"`))/2)
	add := func(piece string, id uint32) {
		v.ids[piece] = id
		v.longest = max(v.longest, len(piece))
	}
	if it.WhatIsNext() == jsoniter.ObjectValue {
		it.ReadMapCB(func(it *jsoniter.Iterator, piece string) bool {
			add(piece, it.ReadUint32())
			return it.Error == nil
		})
		return it.Error
	}
	for it.Error == nil && it.ReadArray() {
		it.ReadArray()
		add(it.ReadString(), uint32(len(v.scores)))
		it.ReadArray()
		v.scores = append(v.scores, it.ReadFloat64())
		if it.ReadArray() {
			it.ReportError("vocab", "an entry is more than a piece and its score")
		}
	}
	return it.Error
}
