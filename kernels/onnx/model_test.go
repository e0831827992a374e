//go:build ORT

package onnx

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func needRuntime(t *testing.T) {
	if os.Getenv("GLOSS_LIB") == "" {
		t.Skip("GLOSS_LIB does not name the native libraries")
	}
}

func number(field protowire.Number, v uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), v)
}

func nested(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

func str(field protowire.Number, s string) []byte { return nested(field, []byte(s)) }

// lookupModel computes op(table, input), where row i of the table is {i, 10i}
// for i below 4.
func lookupModel(op, input string, outputRank int) []byte {
	const float32Type, int64Type = 1, 7
	value := func(field protowire.Number, name string, element uint64, rank int) []byte {
		shape := nested(tensorShape, bytes.Repeat(nested(shapeDim), rank))
		return nested(field, str(valueName, name), nested(valueType, nested(typeTensor, number(1, element), shape)))
	}
	var rows []byte
	for i := range byte(4) {
		rows = append(rows, i, 10*i)
	}
	const uint8Type = 2
	table := nested(5, number(1, 4), number(1, 2), number(2, uint8Type), str(8, "bytes"), nested(9, rows))
	cast := nested(1, str(1, "bytes"), str(2, "table"), str(4, "Cast"), nested(5, str(1, "to"), number(3, float32Type), number(20, 2)))
	node := nested(1, str(1, "table"), str(1, input), str(2, "out"), str(4, op))
	graph := nested(modelGraph, str(2, "lookup"), table, cast, node,
		value(graphInput, input, int64Type, 2), value(graphOutput, "out", float32Type, outputRank))
	return slices.Concat(number(1, 8), graph, nested(8, number(2, 17)))
}

func save(t *testing.T, model []byte) string {
	path := filepath.Join(t.TempDir(), "model.onnx")
	if err := os.WriteFile(path, model, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func seq(ids ...uint32) Sequence { return Sequence{IDs: ids, Types: make([]uint32, len(ids))} }

func TestModelsAreSharedClosedAndReopened(t *testing.T) {
	needRuntime(t)
	path := save(t, lookupModel("Gather", "input_ids", 3))
	check := func(m *Model) {
		got, err := m.Run(t.Context(), []Sequence{seq(3), seq(1, 2, 3)})
		if want := [][]float32{{3, 30}, {1, 10, 2, 20, 3, 30}}; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	shared, err := Open(path, Options{Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			for range 3 {
				own, err := Open(path, Options{Threads: 1})
				if err != nil {
					t.Error(err)
					return
				}
				check(own)
				check(shared)
				if err := errors.Join(own.Close(), own.Close()); err != nil {
					t.Error(err)
				}
				if _, err := own.Run(t.Context(), []Sequence{seq(1)}); err == nil || !strings.Contains(err.Error(), "closed") {
					t.Errorf("after Close: %v", err)
				}
			}
		})
	}
	users.Wait()
}

func TestBadBatches(t *testing.T) {
	needRuntime(t)
	m, err := Open(save(t, lookupModel("Gather", "input_ids", 3)), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	for want, s := range map[string]Sequence{
		"has 0 and 0":        seq(),
		"has 1 and 0":        {IDs: []uint32{1}},
		"out of data bounds": seq(4),
	} {
		if _, err := m.Run(t.Context(), []Sequence{s}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := m.Run(ctx, []Sequence{seq(1)}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestBadFiles(t *testing.T) {
	needRuntime(t)
	good := lookupModel("Gather", "input_ids", 3)
	refused := func(model []byte, want string) {
		t.Helper()
		path := save(t, model)
		if _, err := Open(path, Options{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%d bytes: got %v, want %q and the path", len(model), err, want)
		}
	}
	refused([]byte("GGUF\x03\x00\x00\x00"), "not an ONNX model")
	refused(lookupModel("Gather", "pixel_values", 3), "not a text encoder")
	refused(lookupModel("Gather", "input_ids", 4), "4 dimensions")
	refused(lookupModel("NoSuchOperator", "input_ids", 3), "cannot load")
	for n := range good {
		refused(good[:n], "damaged")
	}
}

// child runs tests in a new process, where the runtime is not loaded yet, and
// returns all that it printed.
func child(t *testing.T, tests string) string {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+tests)
	cmd.Env = append(os.Environ(), "GLOSS_ONNX_CHILD=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestFailuresPrintNothing(t *testing.T) {
	needRuntime(t)
	if out := child(t, "^TestBad"); !strings.HasPrefix(out, "PASS\n") {
		t.Errorf("printed %q", out)
	}
}

func TestMissingRuntimeCanBeRetried(t *testing.T) {
	needRuntime(t)
	if os.Getenv("GLOSS_ONNX_CHILD") == "" {
		child(t, "^"+t.Name()+"$")
		return
	}
	stamp, err := os.ReadFile(filepath.Join(os.Getenv("GLOSS_LIB"), "PIN"))
	empty := t.TempDir()
	if err = errors.Join(err, os.WriteFile(filepath.Join(empty, "PIN"), stamp, 0o644)); err != nil {
		t.Fatal(err)
	}
	path := save(t, lookupModel("Gather", "input_ids", 3))
	if _, err := Open(path, Options{LibDir: empty}); err == nil || !strings.Contains(err.Error(), "make build") {
		t.Fatalf("without the library: %v", err)
	}
	m, err := Open(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	m.Close()
}
