package text

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	bullet    = regexp.MustCompile(`^[-*+•◦▪][ \t]`)
	numbered  = regexp.MustCompile(`^(?:\d{1,3}(?:\.\d{1,3})*[.)]|\d{1,3}(?:\.\d{1,3})+|\(?(?:[a-zA-Z]|[ivx]{2,4}|\d{1,3})\)|[a-z]\.)[ \t]`)
	firstItem = regexp.MustCompile(`^\(?[1a][.)][ \t]`)
	heading   = regexp.MustCompile(`^#{1,6}[ \t]`)
)

// A block is a run of lines that no sentence leaves.
type block struct {
	Span
	body  int  // where the text after a list marker starts
	whole bool // a heading or table row: one sentence, whatever it holds
}

func blocks(s string) []block {
	var (
		out    []block
		open   bool // the last block may take another line
		inList bool
		last   rune // the last character of the line before
		pos    int
	)
	for raw := range strings.Lines(s) {
		line := strings.TrimSpace(raw)
		start := pos + strings.Index(raw, line)
		pos += len(raw)
		b := block{Span: Span{start, start + len(line)}, body: start}
		marker := bullet.FindString(line)
		// A number that merely begins a hard-wrapped line is no list marker.
		if marker == "" && (!open || inList || strings.ContainsRune(".:;!?。：；", last) || firstItem.MatchString(line)) {
			marker = numbered.FindString(line)
		}
		switch {
		case isRule(line):
			open, inList = false, false
		case line[0] == '|' || heading.MatchString(line):
			b.whole = true
			out = append(out, b)
			open, inList = false, false
		case marker != "":
			b.body += len(marker)
			out = append(out, b)
			open, inList = true, true
		case open:
			out[len(out)-1].End = b.End
		default:
			out = append(out, b)
			open = true
		}
		last, _ = utf8.DecodeLastRuneInString(line)
	}
	return out
}

// isRule reports whether a trimmed line only separates: it is blank, a rule,
// an underline, the row under a table's header or a code fence.
func isRule(line string) bool {
	if strings.Trim(line, "-=*_|:> \t") == "" {
		return true
	}
	fence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
	return fence && !strings.ContainsAny(strings.TrimLeft(line, "`~ "), "`~ ")
}
