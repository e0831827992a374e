package plain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

var (
	atxHeading = regexp.MustCompile(`^ {0,3}(#{1,6})[ \t]+(\S.*?)(?:[ \t]+#+)?\s*$`)
	underline  = regexp.MustCompile(`^ {0,3}(?:(={2,})|-{2,})\s*$`)
	// notProse starts a line that an underline does not make a heading.
	notProse    = regexp.MustCompile(`^(?: {4}|\t| *(?:[-*+] |[>|<]|[-*_=]{3}))`)
	fenceStart  = regexp.MustCompile("^[ \t]*(?:(?:[-*+]|\\d+[.)]) +)?(?:(`{3,})[^`]*|(~{3,}).*\n?)$")
	tableRule   = regexp.MustCompile(`^\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*$`)
	pictureData = regexp.MustCompile(`data:[\w.+/-]*(?:;[\w=.-]+)*;base64,[\w+/=%-]*`)
	// struck matches what is struck out, or as its group a span of code, in which nothing is.
	struck = regexp.MustCompile("(`[^`]*`)|~~[^~\\s](?:[^~\\n]*[^~\\s])?~~ ?|<(?:s|del|strike)>.*?</(?:s|del|strike)> ?")
	// inlineMarkup matches links, code, emphasis and anchors; its groups are their text.
	inlineMarkup = regexp.MustCompile("!?\\[([^\\]]*)\\]\\([^)]*\\)|`([^`]*)`|\\*+([^*]+)\\*+|\\{#[^}]*\\}")
)

type markdown struct {
	content.Builder
	lines   []string
	first   int // the number of lines[0] in the file, or 0 if its lines are not counted
	title   string
	inProse bool // the line before is part of a paragraph
}

// readMarkdown keeps the source as the document's text, but for its tables, the bytes of
// its pictures, and what is struck out. Front matter and headings lie between sections.
func readMarkdown(text string) content.Result {
	fields, body := frontMatter(text)
	var m markdown
	m.Mark(*lineMark(1))
	m.Skip(text[:body])
	m.read(text[body:], 1+strings.Count(text[:body], "\n"))
	var front content.Document
	setFields(&front, fields)
	d := m.Document(cmp.Or(strings.Join(front.Fields["title"], " "), m.title))
	d.Fields, d.Date = front.Fields, front.Date
	if len(d.Sections) == 0 {
		d.Sections = []content.Section{{End: len(d.Text)}} // there is only front matter to be found by
	}
	return content.Of(d)
}

func (m *markdown) read(text string, first int) {
	m.lines, m.first = slices.Collect(strings.Lines(text)), first
	for i := 0; i < len(m.lines); {
		i += m.block(i)
	}
}

// standing returns a line without what is struck out, and without the bytes of its pictures.
func standing(line string) string {
	if strings.Contains(line, ";base64,") {
		line = pictureData.ReplaceAllString(line, "…")
	}
	if strings.Contains(line, "~~") || strings.Contains(line, "</") {
		line = struck.ReplaceAllString(line, "$1")
	}
	return line
}

func lineMark(n int) *content.Mark { return &content.Mark{Unit: "line", N: n} }

// block writes what starts at a line, and returns how many lines that is.
func (m *markdown) block(i int) int {
	line, next, inProse := standing(m.lines[i]), "", m.inProse
	if i+1 < len(m.lines) {
		next = m.lines[i+1]
	}
	m.inProse = false
	blank := strings.TrimSpace(line) == ""
	if f := fenceStart.FindStringSubmatch(line); f != nil {
		n := 0
		m.Within(structure.Code, func() { n = m.fenced(i, f[1]+f[2]) })
		return n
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
	var rows []content.Row
	end := start
	for ; end < len(m.lines) && strings.Contains(m.lines[end], "|"); end++ {
		row := content.Row{Cells: structure.Split(standing(m.lines[end]))}
		for i, cell := range row.Cells {
			if n := len(cell); n > 4 && cell[:2] == "**" && strings.Index(cell[2:], "**") == n-4 {
				row.Cells[i] = cell[2 : n-2]
			}
		}
		if row.Head = end == start && !slices.Contains(row.Cells, ""); m.first > 0 {
			row.N = m.first + end
		}
		if end != start+1 {
			rows = append(rows, row)
		}
	}
	if m.Table(rows); m.first > 0 {
		m.Mark(*lineMark(m.first + end))
	}
	return end - start
}
