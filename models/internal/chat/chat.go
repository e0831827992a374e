// Package chat makes a loaded GGUF model an lm.Model, by putting its own chat
// markup around the parts of a prompt.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/kernels/llama"
)

// Model is safe for concurrent use.
type Model struct {
	*llama.Model
	format format
}

// New wraps m, or says why its template cannot be used.
func New(m *llama.Model) (*Model, error) {
	f, err := newFormat(m.Template())
	return &Model{m, f}, err
}

// Run implements lm.Model.
func (m *Model) Run(ctx context.Context, requests ...lm.Request) ([]lm.Reply, error) {
	batch := make([]llama.Request, len(requests))
	for i, r := range requests {
		prompt, fixed, err := m.encode(r.Prompt, r.Fixed)
		if err != nil {
			return nil, err
		}
		batch[i] = llama.Request{Prompt: prompt, Fixed: fixed, Choices: r.Choices, Stop: r.Stop, Max: r.Max, Fresh: r.Fresh, Realm: r.Realm, Temperature: r.Temperature, Seed: r.Seed}
	}
	return m.Model.Run(ctx, batch...)
}

// Room implements lm.Model.
func (m *Model) Room(parts []lm.Part) (int, error) {
	tokens, _, err := m.encode(parts, 0)
	return m.Cells - len(tokens), err
}

// encode returns a prompt's tokens, and how many of them its first fixedParts
// parts take. Markup and text are tokenised apart, and only markup can yield a
// control token.
func (m *Model) encode(parts []lm.Part, fixedParts int) (tokens []int32, fixed int, err error) {
	markup, err := m.format.markup(parts)
	if err != nil {
		return nil, 0, err
	}
	tokens = m.Start()
	for i, before := range markup {
		tokens = append(tokens, m.Markup(before)...)
		if i < len(parts) {
			tokens = append(tokens, m.Tokenize(parts[i].Text)...)
		}
		if i < fixedParts {
			fixed = len(tokens)
		}
	}
	return tokens, fixed, nil
}

// format is a chat template that llama.cpp recognises.
type format struct {
	template string
	// opening starts each of the assistant's turns. For a model that would
	// think aloud, it is an empty thought.
	opening string
}

// slot stands for a turn's text while the template is applied, so that the
// template never sees that text.
const slot = "\x1a"

func newFormat(template string) (format, error) {
	f := format{template: cmp.Or(template, "chatml")}
	if strings.Contains(template, "enable_thinking") && strings.Contains(template, "<think>") {
		f.opening = "<think>\n\n</think>\n"
	}
	if llama.ApplyTemplate(f.template, []llama.Message{{Role: string(lm.User), Content: slot}}) == "" {
		return f, errors.New("its chat template is not one that llama.cpp knows: use a model of a common family, such as Llama, Qwen, Gemma, Phi or SmolLM")
	}
	return f, nil
}

// markup returns what stands before each part and, unless the last part is the
// assistant's and so stays open, what follows the last.
func (f format) markup(parts []lm.Part) ([]string, error) {
	var messages []llama.Message
	for i, p := range parts {
		switch {
		case p.Role != lm.Assistant:
			messages = append(messages, llama.Message{Role: string(p.Role), Content: slot})
		case i < len(parts)-1:
			messages = append(messages, llama.Message{Role: string(p.Role), Content: f.opening + slot})
		}
	}
	if len(messages) == 0 {
		return nil, errors.New("a prompt needs a user's turn")
	}
	markup := strings.Split(llama.ApplyTemplate(f.template, messages)+f.opening, slot)
	if len(markup) != len(messages)+1 {
		return nil, fmt.Errorf("the model's chat template keeps %d of a prompt's %d turns", len(markup)-1, len(messages))
	}
	return markup, nil
}
