package content

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/structure"
	"github.com/gloss/gloss/internal/figure"
)

var numberedCaption = regexp.MustCompile(`^(?i:table|tab\.|tabelle|tableau|表) ?[\dA-Z一二三四五六七八九十]`)

// caption finds a table's title and the note of its scale: in its title rows and the head of its
// first column, or else in the lines above it. label is what its passages need of them.
func (b *Builder) caption(titles []Row, corner string) (t structure.Table, label string) {
	lines := b.linesAbove()
	for _, row := range titles {
		lines = append(lines, row.Words())
	}
	titled := len(titles) > 0
	for _, line := range slices.Backward(append(lines, corner)) {
		if _, note := figure.ScaleIn(line); note != "" && len(note) <= MaxHeading/2 {
			t.Note = note
			break
		}
	}
	bare := func(line string) string {
		if _, note := figure.ScaleIn(line); note != "" && len(note)+2 >= len(line) {
			return ""
		}
		return line
	}
	if titled {
		t.Title = bare(titles[0].Words())
	}
	for _, line := range slices.Backward(lines[:len(lines)-len(titles)]) {
		if line = bare(line); t.Title == "" && len(line) <= MaxHeading/2 && !strings.HasSuffix(line, ".") && !strings.HasSuffix(line, "。") {
			t.Title, titled = line, titled || numberedCaption.MatchString(line) || t.Note != ""
		} else if line != "" {
			break
		}
	}
	if len(t.Title) > MaxHeading {
		t.Title = ""
	}
	above := strings.Join(b.headings(), "\n")
	if titled && !strings.Contains(above, t.Title) {
		label = t.Title
	}
	if factor, _ := figure.ScaleIn(above + "\n" + label); factor == 0 && !strings.Contains(corner, strings.Trim(t.Note, "()")) {
		label = strings.TrimSpace(label + " " + t.Note)
	}
	if n := len(b.open); n > 0 {
		_, note := figure.ScaleIn(b.open[n-1].text)
		t.Title, t.Note = cmp.Or(t.Title, b.open[n-1].text), cmp.Or(t.Note, note)
	}
	return t, label
}

// linesAbove returns the last few lines since the last table: short ones, and then the end of one paragraph.
func (b *Builder) linesAbove() (lines []string) {
	const most = 4
	text := b.text.String()[b.tableEnd:]
	for len(lines) < most {
		text = strings.TrimRight(text, " \n")
		start := strings.LastIndexByte(text[max(0, len(text)-4*MaxHeading):], '\n') + 1 + max(0, len(text)-4*MaxHeading)
		line := strings.Trim(strings.ToValidUTF8(text[start:], ""), "#*_ ")
		if text = text[:start]; line == "" {
			break
		}
		if lines = slices.Insert(lines, 0, line); len(line) > MaxHeading/2 {
			break
		}
	}
	return lines
}
