package layout

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	bullets = `•◦▪▫■□●○‣⁃►▶➢➤✓✔❖◆・`
	boxes   = `☐☑☒`
	numbers = `\d{1,3}[.)]|\d{1,3}(?:\.\d{1,3})+\.?|\(?(?:[a-z]|[ivx]{2,5}|\d{1,3})\)|(?:[a-z]|[ivx]{2,5})\.|\([A-Z]\)|\[\d{1,3}\]|(?i:step) \d{1,3}[.:]`
)

var (
	marker = regexp.MustCompile(`^(?:([` + bullets + `]) ?|([-–*·]|` + numbers + `) |([①-⑳]|[（(][\d一二三四五六七八九十]{1,3}[）)]|[\d一二三四五六七八九十]{1,3}、|第[\d一二三四五六七八九十百零]+[条條]) ?)`)
	// loneMarker matches those that are known only by standing apart: "J." may begin a name.
	loneMarker = regexp.MustCompile(`^(?:(?:[A-Z]|[IVX]{2,5})[.)]|[` + boxes + `])$`)
	leader     = regexp.MustCompile(`(?: ?[.·…]){6,}`)
	// Symbol fonts have their bullets in the private use area.
	plain = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "ﬅ", "st", "ﬆ", "st",
		"\uf0b7", "•", "\uf0a7", "•", "\uf0d8", "•", "\uf0fc", "•", "\uf076", "•")
)

func tidy(s string) string {
	if strings.Count(s, ".")+strings.Count(s, "·")+strings.Count(s, "…") >= 6 {
		s = leader.ReplaceAllString(s, " … ")
	}
	return strings.Join(strings.Fields(plain.Replace(s)), " ")
}

// isMarker reports whether s is nothing but a bullet or the number of an item.
func isMarker(s string) bool {
	return s == "o" || len(s) < 16 && (marker.FindString(s+" ") == s+" " || loneMarker.MatchString(s))
}

// startsItem reports whether a line begins as an item of a list does, and whether with a bullet.
func startsItem(s string) (item, bullet bool) {
	m := marker.FindStringSubmatch(s)
	return m != nil && len(m[0]) < len(s), m != nil && m[1] != ""
}

func isLower(s string) bool { return unicode.IsLower(first(s)) }

func bulleted(s span) bool { return strings.ContainsRune(bullets, first(s.text)) }

func first(s string) rune { r, _ := utf8.DecodeRuneInString(s); return r }

func final(s string) rune { r, _ := utf8.DecodeLastRuneInString(s); return r }

// wide reports whether r is of Chinese or Japanese, which put no spaces between words.
func wide(r rune) bool {
	return r >= 0x2e80 && (r <= 0x30ff || r >= 0xfe10 && r <= 0xfe4f || r >= 0xff00 && r <= 0xff9f || unicode.Is(unicode.Han, r))
}

func rightToLeft(s string) bool {
	r := first(s)
	return r >= 0x590 && unicode.IsLetter(r) && unicode.In(r, unicode.Hebrew, unicode.Arabic)
}

// hasWord reports whether s has two letters in a row.
func hasWord(s string) bool {
	before := false
	for _, r := range s {
		if unicode.IsLetter(r) && before {
			return true
		}
		before = unicode.IsLetter(r)
	}
	return false
}

// long reports whether a span looks more like a line of prose than like a cell.
func long(s span) bool {
	return s.Width() >= 8*s.Size && (strings.Count(s.text, " ") >= 2 && hasWord(s.text) || strings.ContainsFunc(s.text, wide))
}

func endsSentence(s string) bool {
	return strings.ContainsRune(".!?:。！？：", final(strings.TrimRight(s, `"'”’»)」』）`)))
}

// spaced joins two pieces of text, with a space if their script has spaces.
func spaced(a, b string) string {
	if a == "" || b == "" || wide(final(a)) && wide(first(b)) {
		return a + b
	}
	return a + " " + b
}

// A vocabulary counts the words of a document, in lower case, with their hyphens.
type vocabulary map[string]int

func outsideWord(r rune) bool { return !unicode.IsLetter(r) && r != '-' }

func (v vocabulary) add(text string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), outsideWord) {
		v[word]++
	}
}

// before returns a line as it stands in running text before the next one: with a
// space, or without the hyphen that broke a word. A hyphen that the document also
// writes inside a line is part of the word.
func (v vocabulary) before(line, next string) string {
	stem, broken := strings.CutSuffix(line, "-")
	switch {
	case wide(final(line)) || wide(first(next)), unicode.Is(unicode.Thai, final(line)) && unicode.Is(unicode.Thai, first(next)):
		return line
	case !broken || strings.HasSuffix(stem, " "):
		return line + " "
	case !unicode.IsLetter(final(stem)) || !unicode.IsLower(first(next)):
		return line
	}
	head := strings.ToLower(stem[len(strings.TrimRightFunc(stem, func(r rune) bool { return !outsideWord(r) })):])
	tail := strings.ToLower(next[:len(next)-len(strings.TrimLeftFunc(next, func(r rune) bool { return !outsideWord(r) }))])
	switch {
	case v[head+tail] == 0 && (tail == "and" || tail == "und" || tail == "oder"): // "pre- and post-war"
		return line + " "
	case v[head+"-"+tail] > v[head+tail]:
		return line
	}
	return stem
}

// join makes running text of lines.
func (v vocabulary) join(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		if i+1 < len(lines) {
			line = v.before(line, lines[i+1])
		}
		text.WriteString(line)
	}
	return text.String()
}
