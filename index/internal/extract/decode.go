package extract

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

// tidy gives every line one ending, and takes out stray NULs.
var tidy = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", " ")

// CheckEncoding returns an error unless name is empty or names an encoding.
func CheckEncoding(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fmt.Errorf("unknown encoding %q; use a name such as %s", name, encodingExamples)
	}
	return nil
}

// decoded makes a reader of bytes from a reader of text. It never guesses: the
// text is what its byte order mark says, or UTF-8, or in the encoding named.
func decoded(read func(context.Context, string) Result) func(context.Context, Source) Result {
	return func(ctx context.Context, src Source) Result {
		used := ""
		text, problem := decode(src.Data, transform.Nop)
		if enc, err := htmlindex.Get(src.Encoding); problem != nil && err == nil {
			used = src.Encoding
			text, problem = decode(src.Data, enc.NewDecoder())
			if problem == nil && strings.ContainsRune(text, utf8.RuneError) {
				problem = &Problem{BadEncoding, fmt.Sprintf("it is neither UTF-8 nor %s; add it again with another --encoding NAME, such as %s", used, encodingExamples)}
			}
		}
		if problem != nil {
			return Result{Problems: []Problem{*problem}}
		}
		r := read(ctx, tidy.Replace(text))
		r.Encoding = used
		return r
	}
}

func decode(data []byte, unmarked transform.Transformer) (string, *Problem) {
	out, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	text := strings.TrimRight(string(out), "\x00")
	switch {
	case isBinary(text):
		return "", &Problem{Binary, "it holds binary data, not text; if it is UTF-16 without a byte order mark, add it again with --encoding utf-16le"}
	case err != nil || !utf8.ValidString(text):
		return "", &Problem{BadEncoding, "it is not UTF-8 and does not say its encoding; add it again with --encoding NAME, such as " + encodingExamples}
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
