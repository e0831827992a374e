package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Span is a range of bytes, from Start up to but not including End.
type Span struct{ Start, End int }

const (
	spacedStops = ".!?"    // end a sentence only before a space
	firmStops   = "。！？｡।؟" // end a sentence wherever they stand
	closers     = `"')]*_”’»」』）】》`
	// wordWindow bounds the look at neighbouring words, which keeps Sentences linear.
	wordWindow = 32
)

// Sentences returns the sentences of s in order, trimmed of space. Blank
// lines, headings, list items and table rows are boundaries; a hard-wrapped
// line is not. A list item keeps its marker. Rules and code fences belong to
// no sentence.
func Sentences(s string) []Span {
	var out []Span
	for _, b := range blocks(s) {
		start := b.Start
		for i := b.body; i < b.End && !b.whole; {
			r, n := utf8.DecodeRuneInString(s[i:])
			if !strings.ContainsRune(spacedStops+firmStops, r) {
				i += n
				continue
			}
			rest := strings.TrimLeft(s[i:b.End], spacedStops+firmStops+closers)
			end := b.End - len(rest)
			if rest != "" && endsSentence(s[start:i], s[i:end], rest) {
				out = append(out, Span{start, end})
				start = b.End - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
			}
			i = end
		}
		if start < b.End {
			out = append(out, Span{start, b.End})
		}
	}
	return out
}

// endsSentence judges a run of stops and closing marks by the text around it.
func endsSentence(before, stop, after string) bool {
	if strings.ContainsAny(stop, firmStops) {
		return true
	}
	if r, _ := utf8.DecodeRuneInString(after); !unicode.IsSpace(r) {
		return stop[0] != '.' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	after = strings.TrimLeftFunc(after, unicode.IsSpace)
	next, _ := utf8.DecodeRuneInString(after)
	if strings.ContainsRune(".,;:", next) {
		return false
	}
	if stop != "." {
		return !unicode.IsLower(next)
	}
	word := lastWord(before)
	switch {
	case leading[word]:
		return false
	case trailing[word] || isInitials(word):
		return openers[firstWord(after)]
	case unicode.IsDigit(next) || next == '§':
		return !counting[strings.ToLower(word)]
	case unicode.IsLower(next):
		// A short word is more likely an unlisted abbreviation than the end
		// of a sentence that is followed by one in lower case.
		return utf8.RuneCountInString(word) > 4
	}
	return true
}

func lastWord(s string) string {
	s = s[max(0, len(s)-wordWindow):]
	head := strings.TrimRightFunc(s, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".°'’/", r)
	})
	return s[len(head):]
}

// firstWord keeps a full stop after the word, so that the initial "A." is not the word "A".
func firstWord(s string) string {
	s = s[:min(len(s), wordWindow)]
	tail := strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsLetter(r) || r == '.' })
	return s[:len(s)-len(tail)]
}

// isInitials reports whether word is like "J", "U.S.C" or "Ph.D".
func isInitials(word string) bool {
	longest := 1
	if strings.Contains(word, ".") {
		longest = 2
	}
	for part := range strings.SplitSeq(word, ".") {
		n := utf8.RuneCountInString(part)
		if n == 0 || n > longest || strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsUpper(r) && !unicode.IsLower(r) }) {
			return false
		}
	}
	return true
}
