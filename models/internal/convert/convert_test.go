package convert

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ollama/ollama/fs/gguf"
	"github.com/x448/float16"

	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/convert/converttest"
	"github.com/gloss/gloss/models/internal/safetensors"
)

func converted(t *testing.T, model converttest.Folder, kind llama.Type) (src, dst string) {
	t.Helper()
	src, dst = model.Write(t, t.TempDir()), filepath.Join(t.TempDir(), "m.gguf")
	if err := ToGGUF(t.Context(), src, dst, Options{Type: kind}); err != nil {
		t.Fatal(err)
	}
	return src, dst
}

// open reads with Ollama's parser, which shares no code with our writer.
func open(t *testing.T, path string) *gguf.File {
	t.Helper()
	f, err := gguf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		width             int
		asked             llama.Type
		embedding, matrix gguf.TensorType
	}{
		{256, llama.Q4_0, gguf.TensorTypeQ6_K, gguf.TensorTypeQ4_0},
		{96, llama.Q4_0, gguf.TensorTypeQ8_0, gguf.TensorTypeQ4_0},
		{256, llama.Q8_0, gguf.TensorTypeQ8_0, gguf.TensorTypeQ8_0},
	} {
		_, dst := converted(t, converttest.Llama(c.width, 1), c.asked)
		f := open(t, dst)
		for name, want := range map[string]gguf.TensorType{
			"token_embd.weight":     c.embedding,
			"blk.0.attn_q.weight":   c.matrix,
			"blk.0.ffn_down.weight": gguf.TensorTypeF16, // no block divides its rows
			"output_norm.weight":    gguf.TensorTypeF32,
		} {
			if info := f.TensorInfo(name); !info.Valid() || info.Type != want {
				t.Errorf("%+v: %s is %v, want %v", c, name, info.Type, want)
			}
		}
	}
}

func TestRowsLandWhereLlamaCppReadsThem(t *testing.T) {
	const width, head = 768, 384 // several chunks to a tensor
	src, dst := converted(t, converttest.Llama(width, 1), llama.Q8_0)
	set, err := safetensors.Open(src)
	if err != nil {
		t.Fatal(err)
	}
	defer set.Close()
	f := open(t, dst)
	for _, c := range []struct {
		from, to    string
		interleaved bool
	}{
		{"self_attn.q_proj", "attn_q", true},
		{"self_attn.k_proj", "attn_k", true},
		{"self_attn.v_proj", "attn_v", false},
		{"mlp.up_proj", "ffn_up", false},
	} {
		source, _ := set.Tensor("model.layers.0." + c.from + ".weight")
		want := make([]float32, source.Shape[0]*width)
		if err := source.ReadFloat32(want, 0); err != nil {
			t.Fatal(err)
		}
		_, r, err := f.TensorReader("blk.0." + c.to + ".weight")
		if err != nil {
			t.Fatal(err)
		}
		packed, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		for i, value := range want {
			row := i / width
			if c.interleaved {
				row = row/head*head + 2*(row%(head/2)) + row%head/(head/2)
			}
			at := row*width + i%width
			block := packed[at/32*34:] // a scale, and 32 signed bytes
			got := float16.Frombits(binary.LittleEndian.Uint16(block)).Float32() * float32(int8(block[2+at%32]))
			if math.Abs(float64(got-value)) > 0.005 {
				t.Fatalf("%s: element %d is %v, want %v", c.to, i, got, value)
			}
		}
	}
}

func TestLlamaCppLoadsTheResult(t *testing.T) {
	for _, arch := range []string{"llama", "smollm3", "qwen2"} {
		model := converttest.Llama(64, 1).Edit("config.json", "llama", arch)
		if arch == "qwen2" {
			model = converttest.Qwen2(64, 1)
		}
		template := "{{ messages }}"
		if arch == "smollm3" {
			template = "from its own file"
			model["chat_template.jinja"] = []byte(template)
		}
		_, dst := converted(t, model, llama.Q4_0)
		if kinds := open(t, dst).KeyValue("tokenizer.ggml.token_type").Ints(); !slices.Equal(kinds[94:], []int64{1, 3, 3, 5, 5, 5}) {
			t.Errorf("kinds of the last tokens = %v", kinds[94:])
		}
		m, err := llama.Load(t.Context(), dst, llama.Options{Threads: 1, Cells: 256})
		if err != nil {
			t.Fatal(err)
		}
		defer m.Close()
		if got := m.Markup("ab<think>"); !slices.Equal(got, []int32{94, 96}) {
			t.Errorf("markup = %v", got)
		}
		if got := m.Tokenize("<think>"); len(got) != 7 {
			t.Errorf("text became %v, want its seven characters", got)
		}
		if m.Template() != template || len(m.Start()) != 0 {
			t.Errorf("template %q, start %v", m.Template(), m.Start())
		}
	}
}

func TestBytesDoNotDependOnCores(t *testing.T) {
	model := converttest.Llama(256, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, one := converted(t, model, llama.Q4_0)
	runtime.GOMAXPROCS(5)
	_, five := converted(t, model, llama.Q4_0)
	if !bytes.Equal(read(t, one), read(t, five)) {
		t.Error("the files differ")
	}
}

func TestRefusals(t *testing.T) {
	good := converttest.Llama(64, 1)
	weights := good["model.safetensors"]
	tail := string(weights[len(weights)-8:])
	for want, model := range map[string]converttest.Folder{
		`type "gpt2"`:            good.Edit("config.json", "llama", "gpt2"),
		"RoPE scaling":           good.Edit("config.json", `"rope_scaling":null`, `"rope_scaling":{"factor":8}`),
		"impossible sizes":       good.Edit("config.json", `"num_attention_heads":2`, `"num_attention_heads":0`),
		"config.json says":       good.Edit("config.json", "1100", "1200"),
		"lack lm_head.weight":    good.Edit("config.json", "true", "false"),
		"outside the vocabulary": good.Edit("tokenizer.json", `"id":96`, `"id":100`),
		"byte-level BPE":         good.Edit("tokenizer.json", "ByteLevel", "Metaspace"),
		"truncated":              good.Edit("model.safetensors", tail, ""),
		"not finite":             good.Edit("model.safetensors", tail, "\xc0\x7f\xc0\x7f\xc0\x7f\xc0\x7f"),
	} {
		dst := filepath.Join(t.TempDir(), "m.gguf")
		err := ToGGUF(t.Context(), model.Write(t, t.TempDir()), dst, Options{Type: llama.Q4_0})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
		if _, err := os.Stat(dst); err == nil {
			t.Errorf("%s: a file was left", want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	src, dst := converttest.Llama(64, 1).Write(t, t.TempDir()), filepath.Join(t.TempDir(), "m.gguf")
	err := ToGGUF(ctx, src, dst, Options{Type: llama.Q4_0, OnProgress: func(_, _ int64) { cancel() }})
	if _, statErr := os.Stat(dst); !errors.Is(err, context.Canceled) || statErr == nil {
		t.Errorf("error %v, stat %v", err, statErr)
	}
}

func TestCheckGGUF(t *testing.T) {
	_, path := converted(t, converttest.Llama(64, 1), llama.Q4_0)
	whole := read(t, path)
	check := func(data []byte) error {
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
		return CheckGGUF(path)
	}
	if err := check(whole); err != nil {
		t.Fatal(err)
	}
	for cut := 1; cut < len(whole); cut += 1 + cut/8 {
		if check(whole[:cut-1]) == nil || check(whole[:len(whole)-cut]) == nil {
			t.Fatalf("accepted a file cut %d bytes from one end", cut)
		}
	}
	for _, at := range []int{0, 4, 8, 16, 24} { // magic, version, both counts, a key's length
		damaged := slices.Clone(whole)
		copy(damaged[at:], "\xff\xff\xff\x7f")
		if check(damaged) == nil {
			t.Errorf("accepted damage at byte %d", at)
		}
	}
}
