//go:build ORT

package onnx

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers of onnx.proto.
const (
	modelGraph  = 7
	graphInput  = 11
	graphOutput = 12
	valueName   = 1
	valueType   = 2
	typeTensor  = 1
	tensorShape = 2
	shapeDim    = 1
)

var knownInputs = []string{"input_ids", "attention_mask", "token_type_ids"}

// A signature is what a model takes and gives.
type signature struct {
	inputs   []string
	output   string
	perToken bool
}

// readSignature seeks past the weights. ONNX Runtime's Go binding could only
// answer by loading the whole model an extra time.
func readSignature(path string) (signature, error) {
	f, err := os.Open(path)
	if err != nil {
		return signature{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return signature{}, err
	}
	var s scanner
	graphs := s.find(io.NewSectionReader(f, 0, info.Size()), modelGraph)
	var inputs, outputs []*io.SectionReader
	for _, g := range graphs {
		inputs, outputs = s.find(g, graphInput), s.find(g, graphOutput)
	}
	var sig signature
	for _, in := range inputs {
		sig.inputs = append(sig.inputs, s.name(in))
	}
	rank := 0
	if len(outputs) > 0 {
		sig.output = s.name(outputs[0])
		rank = len(s.find(outputs[0], valueType, typeTensor, tensorShape, shapeDim))
	}
	if s.err != nil || len(outputs) == 0 {
		return sig, fmt.Errorf("%s is damaged, or is not an ONNX model: fetch it again", path)
	}
	unknown := func(name string) bool { return !slices.Contains(knownInputs, name) }
	if !slices.Contains(sig.inputs, knownInputs[0]) || slices.ContainsFunc(sig.inputs, unknown) {
		return sig, fmt.Errorf("%s is not a text encoder: it takes %q; choose a model that takes %q", path, sig.inputs, knownInputs)
	}
	if rank != 2 && rank != 3 {
		return sig, fmt.Errorf("%s is not a text encoder: its output has %d dimensions; choose a model that gives a vector for each text or token", path, rank)
	}
	sig.perToken = rank == 3
	return sig, nil
}

// A scanner finds protobuf fields in a file, and keeps the first error.
type scanner struct{ err error }

// find returns the length-delimited fields that path leads to from message.
func (s *scanner) find(message *io.SectionReader, path ...protowire.Number) []*io.SectionReader {
	if len(path) == 0 {
		return []*io.SectionReader{message}
	}
	var found []*io.SectionReader
	var buf [20]byte // a tag and a length
	for at := int64(0); at < message.Size() && s.err == nil; {
		head := buf[:min(int64(len(buf)), message.Size()-at)]
		if _, s.err = message.ReadAt(head, at); s.err != nil {
			break
		}
		field, kind, n := protowire.ConsumeTag(head)
		if s.err = protowire.ParseError(n); s.err != nil {
			break
		}
		at, head = at+int64(n), head[n:]
		if kind != protowire.BytesType {
			n = protowire.ConsumeFieldValue(field, kind, head)
			at, s.err = at+int64(n), protowire.ParseError(n)
			continue
		}
		size, n := protowire.ConsumeVarint(head)
		if at += int64(n); n < 0 || size > uint64(message.Size()-at) {
			s.err = errors.New("a field runs past its message")
			break
		}
		if field == path[0] {
			found = append(found, s.find(io.NewSectionReader(message, at, int64(size)), path[1:]...)...)
		}
		at += int64(size)
	}
	return found
}

// name returns the name of an input or output.
func (s *scanner) name(value *io.SectionReader) string {
	var name []byte
	for _, field := range s.find(value, valueName) {
		if s.err == nil {
			name, s.err = io.ReadAll(field)
		}
	}
	return string(name)
}
