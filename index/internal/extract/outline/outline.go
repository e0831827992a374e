// Package outline infers the headings of a document that marks none, from
// numbering and capitals.
//
// A wrong heading would cut a procedure in two, and a missed one costs only a
// label, so the rules are shy. A heading's line stays in its section's text.
package outline

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

const (
	maxRunes = 80
	maxWords = 12
	capitals = 2 // the level of a line in capitals
	decimal  = 5 // of "4 Seals"; "4.1" is one below
)

const han = `[\d一二三四五六七八九十百零]+`

var (
	// named holds the forms of the levels from 1 down.
	named = []*regexp.Regexp{
		regexp.MustCompile(`^(?:(?:PART|Part|Teil|SCHEDULE|Schedule|APPENDIX|Appendix|ANNEX|Annex|Anhang) (?:\d+|[IVX]+|[A-Z])\b|第` + han + `(?:部分|[编編篇]))`),
		regexp.MustCompile(`^(?:(?:CHAPTER|Chapter|Kapitel) (?:\d+|[IVXL]+)\b|[IVX]+\. +\p{Lu}|第` + han + `章)`),
		regexp.MustCompile(`^(?:(?:ARTICLE|Article|Artikel) (?:\d+|[IVXL]+)\b|第` + han + `[节節]|[一二三四五六七八九十]+、)`),
		regexp.MustCompile(`^(?:(?:SECTION|Section|Clause|Abschnitt|§) ?\d+|第` + han + `[条條]|（[一二三四五六七八九十]+）)`),
	}
	numbered = regexp.MustCompile(`^(\d{1,2}(?:\.\d{1,2})*)(?:\.?[ \t\x{3000}]+\p{Lu}|[.．、]?\s*\p{Han})`)
	// step matches an order, as in "3. Remove the cover".
	step = regexp.MustCompile(`^[\d.]+\s+\p{Lu}\p{Ll}+ (?:the|an?|all|both|each|any|it|your|off|out|up|down|on)\b`)
	// other matches a sentence, a line of a contents page, a date or an amount, a row and a warning.
	other = regexp.MustCompile(`[.,;:!?。，；：！？]$|[。；|=]|\.{3}|…|\pL.*\s{2,}\d+$|^\d+\s*[年月日个個元]|^\d+ \pL+ \d{4}$|` +
		`^(?:WARNING|CAUTION|DANGER|NOTE|NOTICE|IMPORTANT|TIP|STEP|DO NOT|NEVER|ALWAYS|WARNUNG|ACHTUNG|HINWEIS)\b`)
)

type line struct {
	start   int
	text    string
	level   int  // that its form suggests, or 0
	set     bool // apart from the line above, by a gap or by the end of a sentence
	heading bool
}

// Infer divides the sections of d at its headings, unless it has some already. A single one is only its title.
func Infer(d *content.Document) {
	title := ""
	for _, s := range d.Sections {
		if len(s.Headings) > 0 && !s.Table {
			if len(s.Headings) > 1 || title != "" && title != s.Headings[0] {
				return
			}
			title = s.Headings[0]
		}
	}
	found, total := make([][]line, len(d.Sections)), 0
	for i, s := range d.Sections {
		if !s.Table {
			found[i] = headings(d.Text, s, i+1 < len(d.Sections))
			total += len(found[i])
		}
	}
	if total < 2 {
		return
	}
	var sections []content.Section
	var open []line
	add := func(s content.Section, end int) {
		var path []string
		if len(s.Headings) > 0 && s.Headings[0] == title {
			path, s.Headings = []string{title}, s.Headings[1:]
		}
		for _, h := range open {
			path = append(path, h.text)
		}
		if s.End, s.Headings = end, append(path, s.Headings...); strings.TrimSpace(d.Text[s.Start:s.End]) != "" {
			sections = append(sections, s)
		}
	}
	for i, s := range d.Sections {
		for _, h := range found[i] {
			// A heading with nothing under it but this one shares its section.
			if n := len(open); n == 0 || open[n-1].level >= h.level || open[n-1].start < s.Start || content.OneLine(d.Text[open[n-1].start:h.start]) != open[n-1].text {
				add(s, h.start)
				s.Start = h.start
			}
			open = append(slices.DeleteFunc(open, func(o line) bool { return o.level >= h.level }), h)
			raw, _, _ := strings.Cut(d.Text[h.start:], "\n")
			d.Blocks = append(d.Blocks, structure.Block{Kind: structure.Heading, Start: h.start, End: h.start + len(raw), Level: len(open), Name: h.text})
		}
		add(s, s.End)
	}
	d.Sections, d.Blocks = sections, d.Blocks.Sorted()
}

// headings returns those of a section. more says whether anything follows it.
func headings(text string, s content.Section, more bool) []line {
	var lines []line
	at, set := s.Start, true
	for raw := range strings.Lines(text[s.Start:s.End]) {
		trimmed := strings.TrimSpace(raw)
		if trimmed != "" {
			lines = append(lines, line{start: at, text: trimmed, level: levelOf(trimmed), set: set})
		}
		last, _ := utf8.DecodeLastRuneInString(trimmed)
		at, set = at+len(raw), trimmed == "" || strings.ContainsRune(".。", last) || strings.Trim(trimmed, "=-") == ""
	}
	var found []line
	for i := range lines {
		l := &lines[i]
		var before, after line
		if i > 0 {
			before = lines[i-1]
		}
		if i+1 < len(lines) {
			after = lines[i+1]
		} else if !more {
			break
		}
		first, _ := utf8.DecodeRuneInString(after.text)
		runsOn := !after.set && unicode.IsLower(first)
		// The items of a list stand next to their like, or under a line that introduces them.
		listed := l.level > 0 && (after.level == l.level || before.level == l.level && l.level != capitals ||
			l.level == decimal && (strings.HasSuffix(before.text, ":") || strings.HasSuffix(before.text, "：")))
		if l.level > 0 && (l.set || before.heading) && !runsOn && !listed && fits(l.text) {
			l.heading, l.text = true, content.OneLine(l.text)
			found = append(found, *l)
		}
	}
	return found
}

func fits(s string) bool {
	return utf8.RuneCountInString(s) <= maxRunes && len(strings.Fields(s)) <= maxWords && !other.MatchString(s) && !step.MatchString(s)
}

func levelOf(s string) int {
	s = s[:min(len(s), 4*maxRunes)]
	if i := slices.IndexFunc(named, func(form *regexp.Regexp) bool { return form.MatchString(s) }); i >= 0 {
		return i + 1
	}
	if m := numbered.FindStringSubmatch(s); m != nil {
		return decimal + strings.Count(m[1], ".")
	}
	upper := 0
	for _, r := range s {
		if unicode.IsUpper(r) {
			upper++
		} else if unicode.IsLetter(r) {
			return 0
		}
	}
	if upper >= 4 && 3*upper >= 2*utf8.RuneCountInString(s) {
		return capitals
	}
	return 0
}
