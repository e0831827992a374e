package chunk

import (
	"context"
	"strings"
	"unicode/utf8"
)

// Estimate is the Counter for when there is no embedder: four letters of
// English, or one Chinese character, to a token.
func Estimate(_ context.Context, s string) (tokens, limit int, err error) {
	runes := utf8.RuneCountInString(s)
	return (runes + (len(s)-runes)*3/2 + 3) / 4, 512, nil
}

// Clip returns as much of the start of s as is within the Counter's limit.
func Clip(ctx context.Context, s string, count Counter) (string, error) {
	m := meter{ctx: ctx, count: count}
	m.tokens("")
	return m.clip(s, m.limit), m.err
}

// A meter counts tokens until its first error, and gives zero after that.
type meter struct {
	ctx   context.Context
	count Counter
	limit int // known after the first count
	err   error

	last   string // the text counted last, which is often asked for again
	result int
}

func (m *meter) tokens(s string) int {
	if m.err == nil {
		m.err = m.ctx.Err()
	}
	if m.err != nil {
		return 0
	}
	if s != m.last || m.limit == 0 {
		m.last = s
		m.result, m.limit, m.err = m.count(m.ctx, s)
	}
	return m.result
}

func (m *meter) clip(s string, tokens int) string {
	s = s[:runeStart(s, min(len(s), maxBytes))]
	for s != "" && m.tokens(s) > tokens {
		s = s[:runeStart(s, len(s)*7/8)]
	}
	return s
}

// middle returns the best place to cut s near its middle, or 0 if s is one character.
func middle(s string) int {
	reach := min(len(s)/4, maxBytes/4)
	from := runeStart(s, len(s)/2-reach)
	near := s[from:runeStart(s, len(s)/2+reach)]
	for _, mark := range []string{"\n", ". ", "。", "; ", "；", ", ", "，", "、", " "} {
		if i := strings.Index(near, mark); i >= 0 && from+i+len(mark) < len(s) {
			return from + i + len(mark)
		}
	}
	return runeStart(s, len(s)/2)
}

func runeStart(s string, i int) int {
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}
