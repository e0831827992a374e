package structure

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gloss/gloss/internal/figure"
)

// A line is one that is not blank, without its indent.
type line struct {
	start, end int
	text       string
	apart      bool // it does not go on from the line above
	heading    bool
}

// Find returns the known blocks of a text, and the tables, clauses, items and warnings that are
// only typed in it. Nothing is looked for within code, and known tables and clauses.
func Find(text string, known Blocks) Blocks {
	var lines []line
	var found Blocks
	var rows []line
	around, at, apart := known.Sweep(), 0, true
	for raw := range strings.Lines(text) {
		l := line{text: strings.TrimSpace(raw), apart: apart}
		l.start = at + len(raw) - len(strings.TrimLeftFunc(raw, unicode.IsSpace))
		l.end, at = l.start+len(l.text), at+len(raw)
		if apart = strings.Trim(l.text, "-=_") == ""; apart {
			continue
		}
		own := around(l.start, l.end)
		switch h, isHeading := own.At(Heading, l.start); {
		case own.Overlap(TableRows, l.start, l.end), own.Overlap(Code, l.start, l.end), own.Overlap(Clause, l.start, l.end):
		case l.text[0] == '|' && l.start == at-len(raw):
			rows = append(rows, l)
		case isHeading:
			l.text, l.heading, apart = h.Name, true, true
			lines = append(lines, l)
		default:
			l.apart = l.apart || len(lines) == 0 || strings.TrimSpace(text[lines[len(lines)-1].end:l.start]) != ""
			lines = append(lines, l)
		}
	}
	numbered := numberedLines(lines)
	found = slices.Concat(known, typedTables(text, rows), clauses(lines, numbered, len(text)), items(lines, numbered), warnings(lines))
	return slices.CompactFunc(found.Sorted(), func(a, b Block) bool { return a.Kind == Item && b.Kind == Item && a.Start == b.Start })
}

// typedTables makes a table of each run of rows, whose first is its header. Runs that follow
// one another under the same header are one table.
func typedTables(text string, rows []line) (found Blocks) {
	for len(rows) > 0 {
		header, table, n := rows[0], Block{Kind: TableRows, Start: rows[0].start}, 1
		var body [][]string
		headers := Blocks{{Kind: Header, Start: header.start, End: header.end}}
		for ; n < len(rows); n++ {
			r := rows[n]
			if strings.TrimSpace(text[rows[n-1].end:r.start]) != "" || r.apart && r.text != header.text {
				break
			} else if r.apart || strings.Trim(r.text, "|-: ") == "" {
				headers = append(headers, Block{Kind: Header, Start: r.start, End: r.end})
			} else if body = append(body, Split(r.text)); IsTotal(body[len(body)-1]) {
				headers = append(headers, Block{Kind: Total, Start: r.start, End: r.end})
			}
		}
		if len(body) > 0 {
			table.End, table.Table = rows[n-1].end, &Table{Note: scaleAbove(text[:header.start]), Columns: Describe(Split(header.text), body, false)}
			found = append(append(found, table), headers...)
		}
		rows = rows[n:]
	}
	return found
}

// scaleAbove returns the note of a scale in the last few lines of a text, since its last table.
func scaleAbove(text string) string {
	const reach = 300
	for _, line := range slices.Backward(strings.Split(text[max(0, len(text)-reach):], "\n")) {
		if strings.HasPrefix(line, "|") {
			break
		} else if _, note := figure.ScaleIn(line); note != "" {
			return strings.ToValidUTF8(note, "")
		}
	}
	return ""
}

// paragraphEnd returns where the words of a line end: before the next line that stands apart or is numbered.
func paragraphEnd(lines []line, i int, numbered map[int]number) int {
	for ; i+1 < len(lines) && !lines[i+1].apart && !lines[i+1].heading && !isBulleted(lines[i+1].text); i++ {
		if _, ok := numbered[i+1]; ok {
			break
		}
	}
	return lines[i].end
}

func isBulleted(s string) bool {
	r, n := utf8.DecodeRuneInString(s)
	return strings.ContainsRune("-*+•◦▪☐☑☒", r) && strings.HasPrefix(s[n:], " ")
}

func items(lines []line, numbered map[int]number) (found Blocks) {
	for i, l := range lines {
		if n, ok := numbered[i]; !l.heading && (isBulleted(l.text) || ok && n.listed()) {
			found = append(found, Block{Kind: Item, Start: l.start, End: paragraphEnd(lines, i, numbered)})
		}
	}
	return found
}

var warningWords = strings.Fields("warning caution danger note notice important attention warnung achtung vorsicht hinweis avertissement 警告 注意 危险 危險 小心 重要 注意事项 提示")

// warnings finds the paragraphs, or their ends, that a word of warning opens. If the word stands
// alone, the next paragraph is its text.
func warnings(lines []line) (found Blocks) {
	for i, l := range lines {
		at, alone := warningIn(l.text)
		if at < 0 || len(found) > 0 && l.start < found[len(found)-1].End {
			continue
		} else if l.heading {
			at = 0
		}
		if alone && i+1 < len(lines) {
			i++
		}
		found = append(found, Block{Kind: Warning, Start: l.start + at, End: paragraphEnd(lines, i, nil)})
	}
	return found
}

func warningIn(s string) (at int, alone bool) {
	const longest = 30
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	isWord := func(s string) bool { return slices.Contains(warningWords, strings.ToLower(s)) }
	if len(s) < longest && isWord(strings.TrimFunc(s, notLetter)) {
		return 0, true
	}
	if first, _, _ := strings.Cut(s[:min(len(s), longest)], " "); first == strings.ToUpper(first) && isWord(strings.TrimFunc(first, notLetter)) {
		return 0, false
	}
	for i, r := range s {
		if r == ':' || r == '：' || r == '!' || r == '！' {
			before := strings.TrimRight(s[max(0, i-longest):i], "* ")
			if word := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]; isWord(word) {
				return max(0, i-longest) + len(before) - len(word), false
			}
		}
	}
	return -1, false
}
