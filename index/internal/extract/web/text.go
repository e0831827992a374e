package web

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/extract/content"
)

// text collapses white space as a browser does.
func (w *writer) text(s string) {
	for _, r := range s {
		switch {
		case r == '\u00ad' || r == '\u200b' || r == '\ufeff': // unseen, but they would split a word
		case w.pre:
			w.line = utf8.AppendRune(w.line, r)
		case r == '\n':
			w.space = '\n'
		case unicode.IsSpace(r):
			if w.space == 0 {
				w.space = ' '
			}
		default:
			if w.space != 0 && len(w.line) > 0 {
				// A line of Chinese source may be wrapped inside a word.
				if last, _ := utf8.DecodeLastRune(w.line); last != '\n' && (w.space == ' ' || !isUnspaced(last) || !isUnspaced(r)) {
					w.line = append(w.line, ' ')
				}
			}
			w.line, w.space = utf8.AppendRune(w.line, r), 0
		}
	}
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("，。、；：！？", r)
}

// lineBreak ends a line. The second in a row ends the paragraph.
func (w *writer) lineBreak() {
	if n := len(w.line); n > 0 && w.line[n-1] == '\n' && !w.pre {
		w.flush()
	} else {
		w.line = append(w.line, '\n')
	}
}

// flush ends the paragraph or item.
func (w *writer) flush() {
	if w.b == nil {
		w.line = append(w.line, ' ')
		return
	}
	text := string(w.line)
	w.line, w.space = w.line[:0], 0
	if strings.TrimSpace(text) == "" {
		return
	}
	switch title := w.headChapter(); {
	case title != "" && strings.EqualFold(title, content.OneLine(text)):
	case w.pre:
		w.b.Paragraph(w.takeNumber() + text)
	case w.marker != "":
		w.b.Item(len(w.lists)-1, w.marker, text)
		w.marker = ""
	default:
		w.b.Paragraph(text)
	}
}
