package tokenizer

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type normalizerSpec struct {
	Type  string
	Steps []*normalizerSpec `json:"normalizers"`

	// BertNormalizer
	Clean        bool  `json:"clean_text"`
	Chinese      bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"` // follows Lowercase when null
	Lowercase    bool

	// Precompiled
	Charsmap []byte `json:"precompiled_charsmap"`

	// Replace
	Pattern struct{ String, Regex string }
	Content string
}

var forms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

func (n *normalizerSpec) build() (steps []func(string) string, err error) {
	if n == nil {
		return nil, nil
	}
	switch n.Type {
	case "Sequence":
		for _, spec := range n.Steps {
			more, err := spec.build()
			if err != nil {
				return nil, err
			}
			steps = append(steps, more...)
		}
	case "Strip": // splitting into words drops the same spaces
	case "NFC", "NFD", "NFKC", "NFKD":
		steps = append(steps, forms[n.Type].String)
	case "Lowercase":
		steps = append(steps, strings.ToLower)
	case "BertNormalizer":
		steps = append(steps, n.bert)
	case "Precompiled":
		m, err := newCharsmap(n.Charsmap)
		if err != nil {
			return nil, err
		}
		steps = append(steps, m.normalize)
	case "Replace":
		pattern, err := regexp.Compile(cmp.Or(n.Pattern.Regex, regexp.QuoteMeta(n.Pattern.String)))
		if err != nil {
			return nil, err
		}
		steps = append(steps, func(s string) string { return pattern.ReplaceAllLiteralString(s, n.Content) })
	default:
		return nil, fmt.Errorf("the normalizer %q is not supported", n.Type)
	}
	return steps, nil
}

// ideographs are the characters that BERT makes words of their own.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

func (n *normalizerSpec) bert(text string) string {
	strip := n.Lowercase
	if n.StripAccents != nil {
		strip = *n.StripAccents
	}
	if strip {
		text = norm.NFD.String(text)
	}
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		switch {
		case r >= ' ' && r <= '~', r == '\t', r == '\n', r == '\r':
			b.WriteRune(r)
		case n.Clean && (r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)):
		case strip && unicode.Is(unicode.Mn, r):
		case n.Chinese && unicode.Is(ideographs, r):
			b.WriteString(" " + string(r) + " ")
		default:
			b.WriteRune(r)
		}
	}
	if n.Lowercase {
		return strings.ToLower(b.String())
	}
	return b.String()
}
