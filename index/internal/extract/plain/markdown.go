package plain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
)

var (
	atxHeading = regexp.MustCompile(`^ {0,3}(#{1,6})[ \t]+(\S.*?)(?:[ \t]+#+)?\s*$`)
	underline  = regexp.MustCompile(`^ {0,3}(?:(={2,})|-{2,})\s*$`)
	// notProse starts a line that an underline does not make a heading.
	notProse   = regexp.MustCompile(`^(?: {4}|\t| *(?:[-*+] |[>|<]|[-*_=]{3}))`)
	fenceStart = regexp.MustCompile("^[ \t]*(?:(?:[-*+]|\\d+[.)]) +)?(?:(`{3,})[^`]*|(~{3,}).*\n?)$")
	tableRule  = regexp.MustCompile(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	// inlineMarkup matches links, code, emphasis and anchors; its groups are their text.
	inlineMarkup = regexp.MustCompile("!?\\[([^\\]]*)\\]\\([^)]*\\)|`([^`]*)`|\\*+([^*]+)\\*+|\\{#[^}]*\\}")
)

type markdown struct {
	content.Builder
	lines   []string
	first   int // the number of lines[0] in the file
	title   string
	inProse bool // the line before is part of a paragraph
}

// readMarkdown keeps the source as the document's text, but for the header that
// a long table repeats. Front matter and headings lie between sections.
func readMarkdown(text string) content.Result {
	fields, body := frontMatter(text)
	m := markdown{lines: slices.Collect(strings.Lines(text[body:])), first: 1 + strings.Count(text[:body], "\n")}
	m.Mark(*lineMark(1))
	m.Skip(text[:body])
	for i := 0; i < len(m.lines); {
		i += m.block(i)
	}
	var front content.Document
	setFields(&front, fields)
	d := m.Document(cmp.Or(strings.Join(front.Fields["title"], " "), m.title))
	d.Fields, d.Date = front.Fields, front.Date
	if len(d.Sections) == 0 {
		d.Sections = []content.Section{{End: len(d.Text)}} // there is only front matter to be found by
	}
	return content.Of(d)
}

func lineMark(n int) *content.Mark { return &content.Mark{Unit: "line", N: n} }

// block writes what starts at a line, and returns how many lines that is.
func (m *markdown) block(i int) int {
	line, next, inProse := m.lines[i], "", m.inProse
	if i+1 < len(m.lines) {
		next = m.lines[i+1]
	}
	m.inProse = false
	blank := strings.TrimSpace(line) == ""
	if f := fenceStart.FindStringSubmatch(line); f != nil {
		return m.fenced(i, f[1]+f[2])
	}
	if h := atxHeading.FindStringSubmatch(line); h != nil {
		m.heading(len(h[1]), h[2], line)
		return 1
	}
	if strings.Contains(line, "|") && tableRule.MatchString(next) {
		return m.table(i)
	}
	if u := underline.FindStringSubmatch(next); u != nil && !blank && !inProse && !notProse.MatchString(line) {
		m.heading(2-min(len(u[1]), 1), line, line+next)
		return 2
	}
	m.Write(line)
	m.inProse = !blank && !underline.MatchString(line)
	return 1
}

func (m *markdown) heading(level int, marked, source string) {
	name := content.OneLine(inlineMarkup.ReplaceAllString(marked, "$1$2$3"))
	if name == "" || len(name) > content.MaxHeading {
		m.Write(source)
		return
	}
	if m.title == "" && level == 1 {
		m.title = name
	}
	m.SourceHeading(level, name, source)
}

func (m *markdown) fenced(start int, fence string) int {
	m.Write(m.lines[start])
	for i, line := range m.lines[start+1:] {
		m.Write(line)
		if marks := strings.TrimSpace(line); strings.HasPrefix(marks, fence) && strings.Trim(marks, fence[:1]) == "" {
			return i + 2
		}
	}
	return len(m.lines) - start
}

func (m *markdown) table(start int) int {
	var rows []content.Line
	end := start + 2
	for ; end < len(m.lines) && strings.Contains(m.lines[end], "|"); end++ {
		rows = append(rows, content.Line{Text: m.lines[end], Mark: lineMark(m.first + end)})
	}
	m.SourceTable(content.Line{Text: m.lines[start] + m.lines[start+1]}, rows)
	m.Mark(*lineMark(m.first + end))
	return end - start
}
