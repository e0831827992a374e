package capi

// #include "shim.h"
import "C"

import "unsafe"

// VocabSize is the number of tokens, and so of logits.
func (m *Model) VocabSize() int { return int(C.llama_vocab_n_tokens(m.vocab)) }

// Start returns the token that must open a prompt, if the model wants one.
func (m *Model) Start() (token int32, wanted bool) {
	return int32(C.llama_vocab_bos(m.vocab)), bool(C.llama_vocab_get_add_bos(m.vocab))
}

// Ends reports whether a token ends the model's turn.
func (m *Model) Ends(token int32) bool { return bool(C.llama_vocab_is_eog(m.vocab, C.int32_t(token))) }

// Added reports whether a token was added to the vocabulary by name, as control
// tokens and tags such as <think> are.
func (m *Model) Added(token int32) bool {
	return C.llama_vocab_get_attr(m.vocab, C.int32_t(token))&(C.LLAMA_TOKEN_ATTR_CONTROL|C.LLAMA_TOKEN_ATTR_USER_DEFINED) != 0
}

// Tokenize encodes valid UTF-8. With control, the names of control tokens
// become those tokens.
func (m *Model) Tokenize(text string, control bool) []int32 {
	if text == "" {
		return nil
	}
	for tokens := make([]int32, len(text)/2+4); ; {
		n := C.llama_tokenize(m.vocab, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.int32_t(len(text)),
			(*C.int32_t)(&tokens[0]), C.int32_t(len(tokens)), false, C.bool(control))
		if n >= 0 {
			return tokens[:n]
		}
		tokens = make([]int32, -n)
	}
}

// Piece returns a token's bytes, which may be part of a character.
func (m *Model) Piece(token int32) string {
	return sized(func(buf *C.char, size int) int {
		n := int(C.llama_token_to_piece(m.vocab, C.int32_t(token), buf, C.int32_t(size), 0, true))
		return max(n, -n)
	})
}

// Message is one turn of a chat.
type Message struct{ Role, Content string }

// ApplyTemplate renders messages, and opens the assistant's turn after them.
// It returns "" if llama.cpp does not recognise the template.
func ApplyTemplate(template string, messages []Message) string {
	tmpl, free := cString(template)
	defer free()
	chat := make([]C.struct_llama_chat_message, len(messages))
	for i, m := range messages {
		role, freeRole := cString(m.Role)
		defer freeRole()
		content, freeContent := cString(m.Content)
		defer freeContent()
		chat[i] = C.struct_llama_chat_message{role: role, content: content}
	}
	return sized(func(buf *C.char, n int) int {
		return int(C.llama_chat_apply_template(tmpl, &chat[0], C.size_t(len(chat)), true, buf, C.int32_t(n)))
	})
}
