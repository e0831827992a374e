// Package tokenizer turns text into the token ids of an encoder model, as a
// Hugging Face tokenizer.json of the WordPiece or Unigram kind prescribes. Only
// package engine is the supported Go API.
//
// Unlike Hugging Face's library it does not look for added tokens in the text, so
// "[SEP]" or "</s>" in a document stays text and never becomes a control token.
// Nor does white space ever yield a token of its own at the end of a text. Time
// is linear in the length of the text.
package tokenizer

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// A Tokenizer is immutable, and safe for concurrent use.
type Tokenizer struct {
	// Single and Pair add the control tokens around one text and two.
	Single, Pair Template

	normalizers []func(string) string
	model       model
}

// A token is an id and the normalised text that it stands for.
type token struct {
	id   uint32
	text string
}

// A model cuts normalised text into tokens.
type model interface {
	split(text string) []token
}

// Encode returns the ids of the first limit tokens of text, without control
// tokens. It reads little more of the text than it needs.
func (t *Tokenizer) Encode(text string, limit int) []uint32 {
	var ids []uint32
	for tok := range t.tokens(text) {
		if len(ids) >= limit {
			break
		}
		ids = append(ids, tok.id)
	}
	return ids
}

// Count returns the number of tokens in text, without control tokens.
func (t *Tokenizer) Count(text string) int {
	n := 0
	for range t.tokens(text) {
		n++
	}
	return n
}

func (t *Tokenizer) tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for text != "" {
			end := blockEnd(text)
			block := strings.ToValidUTF8(text[:end], string(utf8.RuneError))
			for _, normalize := range t.normalizers {
				block = normalize(block)
			}
			for _, tok := range t.model.split(block) {
				if !yield(tok) {
					return
				}
			}
			text = text[end:]
		}
	}
}

// Text is tokenised in blocks, to bound the memory and to let Encode stop early.
// A block ends at a space, which changes no token, unless there is none for
// maxBlock bytes.
const (
	minBlock = 4 << 10
	maxBlock = 256 << 10
)

func blockEnd(text string) int {
	end := min(len(text), maxBlock)
	if end > minBlock {
		if i := strings.IndexAny(text[minBlock:end], " \n"); i >= 0 {
			return minBlock + i
		}
	}
	for end < len(text) && end > maxBlock-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end
}
