package onnxgraph

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/kernels/onnx"
	"github.com/gloss/gloss/models/internal/onnxgraph/tinymodel"
)

func sequence(n int) (s onnx.Sequence) {
	for i := range n {
		s.IDs, s.Types = append(s.IDs, uint32((7*i+n)%30)), append(s.Types, uint32(2*i/n))
	}
	return s
}

// difference returns the root mean square difference; outputs are of order 1.
func difference[T float32 | float64](got []float32, want []T) float64 {
	if len(got) != len(want) {
		return math.Inf(1)
	}
	var sum float64
	for i := range got {
		sum += math.Pow(float64(got[i])-float64(want[i]), 2)
	}
	return math.Sqrt(sum / float64(len(got)))
}

func TestGraphsMatchTheDefinitions(t *testing.T) {
	tinymodel.NeedRuntime(t)
	for _, kind := range []string{bert, xlmr, deberta} {
		for _, labels := range [][]string{nil, {"x", "y", "z"}} {
			for int8, tolerance := range map[bool]float64{false: 1e-5, true: 0.08} {
				t.Run(fmt.Sprintf("%s/labels=%d/int8=%v", kind, len(labels), int8), func(t *testing.T) {
					source, dst := tinymodel.New(t, kind, labels...), filepath.Join(t.TempDir(), "new")
					if err := errors.Join(Convert(t.Context(), source.Dir, dst, int8), os.RemoveAll(source.Dir)); err != nil {
						t.Fatal(err)
					}
					model, err := onnx.Open(filepath.Join(dst, graphFile), onnx.Options{Threads: 1})
					if err != nil {
						t.Fatal(err)
					}
					defer model.Close()
					batch := []onnx.Sequence{sequence(5), sequence(tinymodel.Length), sequence(1)}
					together, err := model.Run(t.Context(), batch)
					if err != nil {
						t.Fatal(err)
					}
					for i, s := range batch {
						if d := difference(together[i], source.Forward(s.IDs, s.Types)); !(d < tolerance) {
							t.Errorf("%d tokens: off by %g", len(s.IDs), d)
						}
						alone, err := model.Run(t.Context(), batch[i:i+1])
						if err != nil {
							t.Fatal(err)
						}
						if d := difference(together[i], alone[0]); !(d < tolerance/20+1e-5) {
							t.Errorf("%d tokens: the batch changed the result by %g", len(s.IDs), d)
						}
					}
				})
			}
		}
	}
}

func TestQuantizedWeightsCannotSaturate(t *testing.T) {
	q, scales := quantizeRows([]float32{2, 2, -1, 0, 0, 0}, 3)
	if want := []byte{64, 64, 256 - 32, 0, 0, 0}; !slices.Equal(q, want) || scales[0] != 1.0/32 {
		t.Fatalf("got %v and %v", q, scales)
	}
}

func TestSettingsAreCopied(t *testing.T) {
	src, dst := tinymodel.New(t, bert).Dir, t.TempDir()
	names := []string{"tokenizer.json", "sentence_bert_config.json", "1_Pooling/config.json"}
	for _, name := range names {
		tinymodel.Write(t, src, name, name)
	}
	if err := Convert(t.Context(), src, dst, false); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if got, err := os.ReadFile(filepath.Join(dst, name)); string(got) != name {
			t.Errorf("%s holds %q: %v", name, got, err)
		}
	}
}

func TestBadSourcesLeaveNoModel(t *testing.T) {
	refused := func(ctx context.Context, src, want string) {
		t.Helper()
		for _, int8 := range []bool{false, true} {
			dst := t.TempDir()
			if err := Convert(ctx, src, dst, int8); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
			if left, _ := filepath.Glob(filepath.Join(dst, "model.*")); len(left) > 0 {
				t.Errorf("%q left %v", want, left)
			}
		}
	}
	for _, c := range []struct{ kind, old, new, want string }{
		{bert, `"bert"`, `"llama"`, `model type "llama"`},
		{bert, `"gelu"`, `"relu"`, `activation "relu"`},
		{bert, `{`, `{"position_embedding_type":"relative_key",`, "relative_key"},
		{bert, `{`, `{"architectures":["BertForTokenClassification"],`, "classifies tokens"},
		{bert, `"num_attention_heads":2`, `"num_attention_heads":0`, "0 heads"},
		{bert, `{`, `[`, "damaged"},
		{xlmr, `"num_hidden_layers":2`, `"num_hidden_layers":3`, "lack roberta.encoder.layer.2"},
		{deberta, `"hidden_size":32`, `"hidden_size":16`, "has shape [30 32]"},
		{deberta, `"intermediate_size":48`, `"intermediate_size":40`, "has shape [48 32]"},
		{deberta, `"share_att_key":true`, `"share_att_key":false`, "v3"},
	} {
		src := tinymodel.New(t, c.kind, "score").Dir
		config, err := os.ReadFile(filepath.Join(src, "config.json"))
		if err != nil {
			t.Fatal(err)
		}
		tinymodel.Write(t, src, "config.json", strings.Replace(string(config), c.old, c.new, 1))
		refused(t.Context(), src, c.want)
	}
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		src := tinymodel.New(t, bert).Dir
		if err := os.Remove(filepath.Join(src, name)); err != nil {
			t.Fatal(err)
		}
		refused(t.Context(), src, name)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	refused(ctx, tinymodel.New(t, deberta).Dir, context.Canceled.Error())
}
