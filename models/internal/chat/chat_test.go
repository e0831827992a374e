package chat

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/internal/lm"
)

func TestMarkup(t *testing.T) {
	chat := []lm.Part{{Role: lm.System}, {Role: lm.User}, {Role: lm.Assistant}, {Role: lm.User}, {Role: lm.Assistant}}
	const thought = "<think>\n\n</think>\n"
	for _, c := range []struct {
		template string
		parts    []lm.Part
		want     string // with _ for each part's text
	}{
		{"", chat[1:2], "<|im_start|>user\n_<|im_end|>\n<|im_start|>assistant\n"},
		{"<|im_start|> enable_thinking <think>", chat[1:], "<|im_start|>user\n_<|im_end|>\n<|im_start|>assistant\n" + thought +
			"_<|im_end|>\n<|im_start|>user\n_<|im_end|>\n<|im_start|>assistant\n" + thought},
		{"<start_of_turn>", chat[:3], "<start_of_turn>user\n_\n\n_<end_of_turn>\n<start_of_turn>model\n"},
	} {
		f, err := newFormat(c.template)
		if err != nil {
			t.Fatal(err)
		}
		if markup, err := f.markup(c.parts); err != nil || strings.Join(markup, "_") != c.want {
			t.Errorf("%q: %q, %v", c.template, markup, err)
		}
	}
	if _, err := newFormat("{{ nobody knows this }}"); err == nil {
		t.Error("an unknown template was accepted")
	}
}
