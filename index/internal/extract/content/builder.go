package content

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/index/internal/structure"
)

// MaxHeading is the length in bytes past which a heading is read as body text.
const MaxHeading = 300

// A Builder makes a Document from its parts, in reading order. The zero Builder
// is ready. Until Mark is called, a place is a heading or a clause.
type Builder struct {
	// DecimalPoints is set by a reader that writes the numbers of its tables itself, with points.
	DecimalPoints bool

	text     strings.Builder
	blocks   structure.Blocks
	tableEnd int // of the last one
	sections []Section
	marks    []Mark
	open     []heading
	start    int  // of the section that is being written
	inList   bool // the last part was an item
}

type heading struct {
	level      int
	text       string
	start, end int  // of its source
	bare       bool // nothing stands under it yet
}

// Len returns the bytes of text so far. Readers that can be made to repeat text
// compare it with MaxText.
func (b *Builder) Len() int { return b.text.Len() }

// Mark says where in the file the parts that follow stand. It ends no section.
func (b *Builder) Mark(m Mark) {
	m.At = b.Len()
	if n := len(b.marks); n > 0 && b.marks[n-1].At == m.At {
		b.marks = b.marks[:n-1]
	}
	b.marks = append(b.marks, m)
}

// Heading opens a section, and closes those of its level and below. Level 1 is the highest.
func (b *Builder) Heading(level int, text string) {
	if text = OneLine(Tidy(text)); text != "" {
		b.endList()
		b.SourceHeading(level, text, text+"\n\n")
	}
}

// SourceHeading is Heading for a format whose text is its source: that is written as it is.
func (b *Builder) SourceHeading(level int, text, source string) {
	if len(text) > MaxHeading {
		b.text.WriteString(source)
		return
	}
	b.Close(level)
	if n := len(b.open); n > 0 {
		b.open[n-1].bare = false
	}
	b.text.WriteString(source)
	b.open = append(b.open, heading{level, text, b.start, b.Len(), true})
	b.blocks = append(b.blocks, structure.Block{Kind: structure.Heading, Start: b.start, End: b.start + len(strings.TrimRight(source, "\n")), Level: level, Name: text})
	b.start = b.Len()
}

// Close ends the section, and the headings of a level and below. What follows
// stands under the headings that are left.
func (b *Builder) Close(level int) {
	b.endSection(false)
	if n := len(b.open); n > 0 && b.open[n-1].bare && b.open[n-1].level >= level {
		// It would label no passage, so it is one itself.
		h := b.open[n-1]
		b.open = b.open[:n-1]
		b.sections = append(b.sections, Section{Start: h.start, End: h.end, Headings: b.headings()})
	}
	b.open = slices.DeleteFunc(b.open, func(h heading) bool { return h.level >= level })
}

// Paragraph writes running text. It may hold line breaks.
func (b *Builder) Paragraph(text string) {
	if text = strings.TrimSpace(Tidy(text)); text != "" {
		b.endList()
		b.text.WriteString(text + "\n\n")
	}
}

// Item writes one item of a list. Its marker is such as "-", "3." or "(a)", and the outermost depth is 0.
func (b *Builder) Item(depth int, marker, text string) {
	if text = OneLine(Tidy(text)); text != "" {
		b.text.WriteString(strings.Repeat("  ", min(max(depth, 0), 8)))
		start := b.Len()
		b.text.WriteString(OneLine(Tidy(marker) + " " + text))
		b.block(structure.Item, start)
		b.text.WriteByte('\n')
		b.inList = true
	}
}

// Within records as a block of some kind what write writes.
func (b *Builder) Within(kind structure.Kind, write func()) {
	b.endList()
	start := b.Len()
	write()
	b.block(kind, start)
}

// block records what has been written since an offset.
func (b *Builder) block(kind structure.Kind, start int) {
	if start < b.Len() {
		b.blocks = append(b.blocks, structure.Block{Kind: kind, Start: start, End: b.Len()})
	}
}

// Write writes text as it is, with no line break after it. With Mark between two
// calls, a paragraph crosses a page break.
func (b *Builder) Write(text string) {
	b.endList()
	b.text.WriteString(Tidy(text))
}

// Skip writes text that belongs to no passage, such as front matter.
func (b *Builder) Skip(text string) {
	b.endSection(false)
	b.Write(text)
	b.start = b.Len()
}

// Append writes another document, such as an attachment, under a heading of
// level 1. Its places follow place, as in "attachment a.pdf, page 2".
func (b *Builder) Append(heading, place string, d Document) {
	b.Close(0)
	b.Mark(Mark{Place: place})
	b.Heading(1, heading)
	for _, m := range d.Within(place).Marks {
		m.At += b.Len()
		b.marks = append(b.marks, m)
	}
	b.Include(d)
	b.Close(0)
}

// Include writes another document under the open headings, at the place of the last Mark.
func (b *Builder) Include(d Document) {
	b.endList()
	b.endSection(false)
	base, above := b.Len(), b.headings()
	if n := len(b.open); n > 0 && len(d.Sections) > 0 {
		b.open[n-1].bare = false
	}
	for _, s := range d.Sections {
		b.sections = append(b.sections, Section{base + s.Start, base + s.End, slices.Concat(above, s.Headings), s.Table})
	}
	b.blocks = append(b.blocks, d.Blocks.Shifted(base)...)
	b.text.WriteString(d.Text + "\n\n")
	b.start, b.tableEnd = b.Len(), b.Len()
}

// Document ends the building. If title is empty, the file's name will stand in.
func (b *Builder) Document(title string) Document {
	b.Close(0)
	d := Document{Title: OneLine(Tidy(title)), Text: b.text.String(), Sections: b.sections, Marks: b.marks, Blocks: b.blocks.Sorted()}
	if len(d.Marks) == 0 || d.Marks[0].At > 0 {
		d.Marks = slices.Insert(d.Marks, 0, Mark{})
	}
	for i, s := range d.Sections {
		if len(s.Headings) > 0 && strings.EqualFold(s.Headings[0], d.Title) {
			d.Sections[i].Headings = s.Headings[1:]
		}
	}
	return d
}

func (b *Builder) endList() {
	if b.inList {
		b.text.WriteByte('\n')
		b.inList = false
	}
}

func (b *Builder) endSection(table bool) {
	if strings.TrimSpace(b.text.String()[b.start:]) != "" {
		b.sections = append(b.sections, Section{b.start, b.Len(), b.headings(), table})
		if n := len(b.open); n > 0 {
			b.open[n-1].bare = false
		}
	}
	b.start = b.Len()
}

func (b *Builder) headings() (path []string) {
	for _, h := range b.open {
		path = append(path, h.text)
	}
	return path
}
