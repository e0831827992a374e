package extract

import (
	"context"
	"regexp"
	"strings"
)

// maxHeading is the length in bytes past which a heading is read as body text.
const maxHeading = 300

var (
	atxHeading = regexp.MustCompile(`^ {0,3}(#{1,6})[ \t]+(\S.*?)(?:[ \t]+#+)?$`)
	underline  = regexp.MustCompile(`^ {0,3}(?:={2,}|-{2,})$`)
	// notProse starts a line that an underline does not make a heading.
	notProse   = regexp.MustCompile(`^(?: {4}|\t| *(?:[-*+] |[>|<]|[-*_=]{3}))`)
	fenceStart = regexp.MustCompile("^[ \t]*(?:(?:[-*+]|\\d+[.)]) +)?(?:(`{3,})[^`]*|(~{3,}).*)$")
	// inlineMarkup matches links, code, emphasis and anchors; its groups are their text.
	inlineMarkup = regexp.MustCompile("!?\\[([^\\]]*)\\]\\([^)]*\\)|`([^`]*)`|\\*+([^*]+)\\*+|\\{#[^}]*\\}")
)

type heading struct {
	start, end int // of its lines
	level      int
	text       string
}

// readMarkdown keeps the source as the document's text, so that lines are
// where an editor shows them. Front matter and headings lie between sections.
func readMarkdown(ctx context.Context, text string) Result {
	title, body := frontMatter(text)
	found := headings(ctx, text, body)
	for _, h := range found {
		if title == "" && h.level == 1 {
			title = h.text
		}
	}
	doc := Document{Title: title, Text: text}
	var open []heading
	start := body
	for _, h := range append(found, heading{start: len(text)}) {
		if strings.TrimSpace(text[start:h.start]) != "" {
			s := Section{Start: start, End: h.start}
			for i, o := range open {
				if i > 0 || !strings.EqualFold(o.text, title) {
					s.Headings = append(s.Headings, o.text)
				}
			}
			doc.Sections = append(doc.Sections, s)
		}
		for len(open) > 0 && open[len(open)-1].level >= h.level {
			open = open[:len(open)-1]
		}
		open, start = append(open, h), h.end
	}
	if len(doc.Sections) == 0 {
		// An outline has nothing but headings to be found by.
		doc.Sections = []Section{{Start: body, End: len(text)}}
	}
	return Result{Documents: []Document{doc}}
}

// headings finds the headings of text[pos:] that are outside fenced code.
func headings(ctx context.Context, text string, pos int) []heading {
	var (
		found     []heading
		fence     string // the marks that opened the code block we are in
		paragraph = pos  // where the lines since the last break start
	)
	add := func(start, level int, source string) {
		if len(source) > maxHeading {
			return
		}
		if name := oneLine(inlineMarkup.ReplaceAllString(source, "$1$2$3")); name != "" {
			found = append(found, heading{start, pos, level, name})
		}
	}
	for raw := range strings.Lines(text[pos:]) {
		if ctx.Err() != nil {
			break
		}
		start, line := pos, strings.TrimRight(raw, " \t\n")
		pos += len(raw)
		if fence != "" {
			if marks := strings.TrimSpace(line); strings.HasPrefix(marks, fence) && strings.Trim(marks, fence[:1]) == "" {
				fence = ""
			}
		} else if m := fenceStart.FindStringSubmatch(line); m != nil {
			fence = m[1] + m[2]
		} else if m := atxHeading.FindStringSubmatch(line); m != nil {
			add(start, len(m[1]), m[2])
		} else if underline.MatchString(line) {
			level := 2
			if strings.HasSuffix(line, "=") {
				level = 1
			}
			if above := text[paragraph:start]; strings.Count(above, "\n") == 1 && !notProse.MatchString(above) {
				add(paragraph, level, above)
			}
		} else if line != "" {
			continue
		}
		paragraph = pos
	}
	return found
}
