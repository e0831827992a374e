package llama

import (
	"strings"
	"unicode/utf8"

	"github.com/gloss/gloss/kernels/llama/internal/capi"
)

// maxRun is the longest run of bytes, all spaces or none, that is tokenised in
// one call. Some pre-tokenizers recurse for each character of a match, and
// would overflow the C stack.
const maxRun = 1024

// Tokenize encodes text as text: no control token or added tag, such as
// <|im_end|> or <think>, comes out of it.
func (m *Model) Tokenize(text string) (tokens []int32) {
	for _, chunk := range splitRuns(strings.ToValidUTF8(text, "\ufffd")) {
		for _, token := range m.weights.Tokenize(chunk, false) {
			tokens = append(tokens, m.spellOut(token)...)
		}
	}
	return tokens
}

// spellOut replaces an added tag, which llama.cpp matches even in plain text,
// by the tokens of its characters.
func (m *Model) spellOut(token int32) (tokens []int32) {
	if !m.weights.Added(token) || strings.TrimSpace(m.weights.Piece(token)) == "" {
		return []int32{token}
	}
	for _, r := range m.weights.Piece(token) {
		tokens = append(tokens, m.weights.Tokenize(string(r), false)...)
	}
	return tokens
}

// splitRuns cuts text inside every run that is longer than maxRun.
func splitRuns(text string) (chunks []string) {
	start, run := 0, 0
	for i := 1; i < len(text); i++ {
		if (text[i] <= ' ') != (text[i-1] <= ' ') {
			run = i
		} else if i-run >= maxRun && utf8.RuneStart(text[i]) {
			chunks, start, run = append(chunks, text[start:i]), i, i
		}
	}
	return append(chunks, text[start:])
}

// Markup encodes a chat template's own text, in which control tokens count.
func (m *Model) Markup(text string) []int32 { return m.weights.Tokenize(text, true) }

// Start returns the tokens that open every prompt, if the model has any.
func (m *Model) Start() []int32 {
	if token, wanted := m.weights.Start(); wanted {
		return []int32{token}
	}
	return nil
}

// Template returns the chat template that the file carries, or "".
func (m *Model) Template() string { return m.weights.Meta("tokenizer.chat_template") }

// Message is one turn of a chat.
type Message = capi.Message

// ApplyTemplate renders messages, and opens the assistant's turn after them.
// It returns "" if llama.cpp does not recognise the template.
func ApplyTemplate(template string, messages []Message) string {
	return capi.ApplyTemplate(template, messages)
}
