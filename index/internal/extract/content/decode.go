package content

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const encodingExamples = "windows-1252, gb18030, shift_jis or utf-16le"

var tidy = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", " ")

// Tidy gives every line one ending, and takes out stray NULs and invalid bytes.
func Tidy(s string) string { return tidy.Replace(strings.ToValidUTF8(s, "\uFFFD")) }

// CheckEncoding returns an error unless name is empty or names an encoding.
func CheckEncoding(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fmt.Errorf("unknown encoding %q; use a name such as %s", name, encodingExamples)
	}
	return nil
}

// Decoded makes a Reader from a reader of text.
func Decoded(read func(ctx context.Context, src Source, text string) Result) Reader {
	return func(ctx context.Context, src Source) Result {
		text, used, problem := Decode(src.Data, src.Encoding)
		if problem != nil {
			return problem.Result()
		}
		r := read(ctx, src, text)
		r.Encoding = used
		return r
	}
}

// Decode returns tidy text. It never guesses: the bytes are what their byte order
// mark says, or UTF-8, or in the encoding named, which is then returned as used.
func Decode(data []byte, encoding string) (text, used string, problem *Problem) {
	text, problem = decode(data, transform.Nop)
	if enc, err := htmlindex.Get(encoding); problem != nil && err == nil {
		used = encoding
		text, problem = decode(data, enc.NewDecoder())
		if problem == nil && strings.ContainsRune(text, utf8.RuneError) {
			problem = &Problem{BadEncoding, "it is neither UTF-8 nor " + used, "add it again with another --encoding NAME, such as " + encodingExamples}
		}
	}
	return tidy.Replace(text), used, problem
}

func decode(data []byte, unmarked transform.Transformer) (string, *Problem) {
	out, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	text := strings.TrimRight(string(out), "\x00")
	switch {
	case isBinary(text):
		return "", &Problem{Binary, "it holds binary data, not text", "if it is UTF-16 without a byte order mark, add it again with --encoding utf-16le"}
	case err != nil || !utf8.ValidString(text):
		return "", &Problem{BadEncoding, "it is not UTF-8 and does not say its encoding", "add it again with --encoding NAME, such as " + encodingExamples}
	}
	return text, nil
}

// isBinary reports whether s has more than a few stray control characters.
// One random byte in ten is such a character.
func isBinary(s string) bool {
	n := 0
	for i := range len(s) {
		if c := s[i]; c < '\t' || c > '\r' && c < ' ' && c != '\x1b' {
			n++
		}
	}
	return n > 3 && n > len(s)/20
}
