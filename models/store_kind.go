package models

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gloss/gloss/models/internal/convert"
)

// onnxGraphs are the places of an ONNX folder's graph, in order of preference.
var onnxGraphs = []string{"model.onnx", "onnx/model.onnx"}

func wrongKind(role Role, cause string) error {
	kind := "an ONNX folder (config.json, tokenizer.json and model.onnx)"
	if role.takesGGUF() {
		kind = "a GGUF file"
	}
	return fmt.Errorf("%s; this role takes %s, a safetensors folder, or one of %s", cause, kind, namesFor(role))
}

// checkKind refuses a model that is truncated or not of the role's format,
// before native code sees it.
func checkKind(role Role, model string) error {
	if role.takesGGUF() {
		if err := convert.CheckGGUF(model); err != nil {
			return wrongKind(role, err.Error())
		}
		return nil
	}
	for _, name := range settingsFiles[:2] {
		if !exists(filepath.Join(model, name)) {
			return wrongKind(role, "the folder lacks "+name)
		}
	}
	return checkONNX(filepath.Join(model, onnxGraph(model)))
}

// onnxGraph returns the graph's name within dir, or "".
func onnxGraph(dir string) string {
	for _, name := range onnxGraphs {
		if exists(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

// onnxFiles returns the graph and the files beside it that may hold its weights.
func onnxFiles(dir, graph string) (names []string) {
	for _, pattern := range []string{graph + "*", path.Join(path.Dir(graph), "*.safetensors"), path.Join(path.Dir(graph), "*.data")} {
		matches, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a malformed pattern
		names = append(names, matches...)
	}
	return names
}

// checkONNX steps over the top-level fields of a ModelProto, which must end
// where the file does and include a graph and its operator set.
func checkONNX(name string) error {
	const graphField, opsetField, maxFields = 7, 8, 1 << 16
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	damaged := fmt.Errorf("%s is truncated or not an ONNX file; download or copy it again", name)
	seen := map[protowire.Number]bool{}
	var offset int64
	for i := 0; i < maxFields && offset < info.Size(); i++ {
		var buf [20]byte // a tag and a varint
		n, err := f.ReadAt(buf[:], offset)
		if err != nil && err != io.EOF {
			return err
		}
		field, kind, tagSize := protowire.ConsumeTag(buf[:n])
		if tagSize < 0 || kind != protowire.VarintType && kind != protowire.BytesType {
			return damaged
		}
		value, valueSize := protowire.ConsumeVarint(buf[tagSize:n])
		if valueSize < 0 {
			return damaged
		}
		offset += int64(tagSize + valueSize)
		if kind == protowire.BytesType {
			offset += int64(min(value, uint64(info.Size())))
		}
		seen[field] = true
	}
	if offset != info.Size() || !seen[graphField] || !seen[opsetField] {
		return damaged
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
