package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/rivo/uniseg"
)

// A charsmap is SentencePiece's compiled normalisation: a double-array trie
// (darts-clone's layout) whose values are offsets of NUL-terminated replacements.
type charsmap struct {
	trie         []byte // little-endian uint32 units
	replacements string
}

func newCharsmap(data []byte) (*charsmap, error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, errors.New("the precompiled character map is cut short")
	}
	size, data := binary.LittleEndian.Uint32(data), data[4:]
	return &charsmap{trie: data[:size], replacements: string(data[size:])}, nil
}

// normalize replaces a short grapheme whole if it can, and else each of its
// characters. That is Hugging Face's reading of the map, and so what the models
// were tuned on.
func (m *charsmap) normalize(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	for state := -1; text != ""; {
		var grapheme string
		grapheme, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		if to, ok := m.lookup(grapheme); ok && len(grapheme) < 6 {
			b.WriteString(to)
			continue
		}
		for _, r := range grapheme {
			if to, ok := m.lookup(string(r)); ok {
				b.WriteString(to)
			} else {
				b.WriteRune(r)
			}
		}
	}
	return b.String()
}

// lookup returns the replacement for the shortest prefix of s that has one.
func (m *charsmap) lookup(s string) (string, bool) {
	const isValue, hasValue, wideOffset = 1 << 31, 1 << 8, 1 << 9
	children := func(unit uint32) uint32 { return unit >> 10 << (unit & wideOffset >> 6) }
	at := children(m.unit(0))
	for i := 0; i < len(s) && s[i] != 0; i++ {
		at ^= uint32(s[i])
		unit := m.unit(at)
		if unit&(isValue|0xFF) != uint32(s[i]) {
			break
		}
		at ^= children(unit)
		if unit&hasValue != 0 {
			offset := min(int(m.unit(at)&^isValue), len(m.replacements))
			to, _, ok := strings.Cut(m.replacements[offset:], "\x00")
			return to, ok
		}
	}
	return "", false
}

// unit reads outside the trie as empty, so a damaged map cannot cause a panic.
func (m *charsmap) unit(i uint32) uint32 {
	if int(i) >= len(m.trie)/4 {
		return 0
	}
	return binary.LittleEndian.Uint32(m.trie[4*i:])
}
