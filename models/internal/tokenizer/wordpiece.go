package tokenizer

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordPiece is BERT's model: words end at spaces and punctuation, and each is
// cut greedily into the longest pieces known.
type wordPiece struct {
	vocabulary
	unknown uint32
	prefix  string // marks a piece that continues a word
	maxWord int    // a word of more characters is unknown
}

func newWordPiece(spec modelSpec) (model, error) {
	unknown, ok := spec.Vocab.ids[spec.UnknownToken]
	if !ok {
		return nil, fmt.Errorf("the vocabulary lacks its unknown token, %q", spec.UnknownToken)
	}
	return &wordPiece{spec.Vocab, unknown, spec.Prefix, cmp.Or(spec.MaxWord, 100)}, nil
}

func (w *wordPiece) split(text string) (tokens []token) {
	for field := range strings.FieldsSeq(text) {
		for field != "" {
			end := strings.IndexFunc(field, isPunctuation)
			if end < 0 {
				end = len(field)
			} else if end == 0 {
				_, end = utf8.DecodeRuneInString(field)
			}
			tokens, field = w.appendWord(tokens, field[:end]), field[end:]
		}
	}
	return tokens
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// appendWord appends word's pieces, or one unknown token if any part has none.
func (w *wordPiece) appendWord(tokens []token, word string) []token {
	if utf8.RuneCountInString(word) > w.maxWord {
		return append(tokens, token{w.unknown, word})
	}
	before := len(tokens)
	for rest, prefix := word, ""; rest != ""; prefix = w.prefix {
		piece, ok := w.longestPiece(prefix, rest)
		if !ok {
			return append(tokens[:before], token{w.unknown, word})
		}
		tokens, rest = append(tokens, piece), rest[len(piece.text):]
	}
	return tokens
}

func (w *wordPiece) longestPiece(prefix, text string) (token, bool) {
	key := prefix + text[:min(len(text), w.longest)]
	for end := len(key); end > len(prefix); end-- {
		if id, ok := w.ids[key[:end]]; ok {
			return token{id, text[:end-len(prefix)]}, true
		}
	}
	return token{}, false
}
