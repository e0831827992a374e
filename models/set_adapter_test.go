package models

import (
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/kernels/llama"
	"github.com/gloss/gloss/models/internal/convert/converttest"
)

func withAdapter(t *testing.T, role Role, adapter converttest.Folder) *Set {
	s, err := NewSet(Config{
		Store: Store{Dir: t.TempDir()}, Threads: 1,
		Specs:    map[Role]string{Generator: converttest.Qwen2(64, 1).Edit("tokenizer_config.json", "{{ messages }}", "chatml").Write(t, t.TempDir())},
		Adapters: map[Role]string{role: adapter.Write(t, t.TempDir())},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestAnAdapterChangesOnlyItsOwnRole(t *testing.T) {
	odds := func(s *Set, role Role) []float64 {
		m, err := s.Language(t.Context(), role)
		if err != nil {
			t.Fatal(err)
		}
		replies, err := m.Native.Run(t.Context(), llama.Request{Prompt: m.Native.Tokenize("some-words"), Max: 4, Fresh: true})
		if err != nil {
			t.Fatal(err)
		}
		return replies[0].LogProbs
	}
	one, other := withAdapter(t, Reranker, converttest.LoRA(64, 2)), withAdapter(t, Reranker, converttest.LoRA(64, 3))
	if one.OneModel() || slices.Equal(odds(one, Reranker), odds(other, Reranker)) || !slices.Equal(odds(one, Generator), odds(other, Generator)) {
		t.Error("the adapters did not change the reranker alone")
	}
	if generator := withAdapter(t, Generator, converttest.LoRA(64, 2)); !slices.Equal(odds(generator, Generator), odds(one, Reranker)) {
		t.Error("the generator's adapter was not applied")
	}
}

func TestAnAdapterThatCannotBeUsedSaysWhy(t *testing.T) {
	good := converttest.LoRA(64, 2)
	for want, adapter := range map[string]converttest.Folder{
		"that it was trained on": converttest.LoRA(96, 2),
		"merge it":               good.Edit("adapter_config.json", "false", "true"),
		"no factor":              good.Edit("adapter_model.safetensors", "layers.0", "layers.7"),
	} {
		if _, err := withAdapter(t, Reranker, adapter).Language(t.Context(), Reranker); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
