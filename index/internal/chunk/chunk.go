// Package chunk cuts documents into passages that follow sections and
// sentences, and that an embedder can read whole.
package chunk

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
	"github.com/gloss/gloss/internal/text"
)

// Version is the chunker's fingerprint. Raise it when passages or their names
// change: stored documents are then cut again, without reading their files.
const Version = 2

const (
	// target is the most tokens in a passage, with its label, when a section is cut.
	target = 200
	// whole is the most tokens in a section that is not cut: a little more, to avoid scraps.
	whole = 240
	// maxBytes bounds a passage whatever it counts, since a tokenizer may take
	// any long word for one unknown token. It also bounds each call to a Counter.
	maxBytes = 2000
	// maxRows bounds, in bytes, a group of a table's rows that stays whole even if
	// the embedder reads only its start.
	maxRows = 3000
	// slab is about how many bytes are searched for sentences between checks for cancellation.
	slab = 1 << 20
)

// A Counter returns the tokens in a text, and the most that may be in a passage.
type Counter func(ctx context.Context, text string) (tokens, limit int, err error)

// A Passage is a trimmed range of a document's text.
type Passage struct {
	text.Span
	Section  int // its index in the document
	Headings []string
	Label    string // cut short if it would take more than half of the Counter's limit
}

// Label joins a title and a path of headings.
func Label(title string, headings []string) string {
	return strings.Join(append([]string{title}, headings...), " > ")
}

// Input is the text that is indexed and embedded for a passage.
func Input(label, body string) string { return label + "\n" + body }

// Split returns the passages of doc, in order and without overlap.
func Split(ctx context.Context, doc content.Document, count Counter) ([]Passage, error) {
	c := cutter{meter: meter{ctx: ctx, count: count}, text: doc.Text}
	c.overhead = c.tokens("")
	var out []Passage
	blocksIn := doc.Blocks.Sweep()
	for i, s := range doc.Sections {
		if c.err != nil {
			break
		}
		body := c.trim(s.Start, s.End)
		rows := s.Table && body.Start < body.End && body.End-body.Start <= maxRows
		if s.Table && !rows {
			// A row this long must be cut, so the header labels its parts.
			if b, ok := blocksIn(body.Start, body.Start+1).At(structure.Header, body.Start); ok {
				header := content.OneLine(c.text[b.Start:b.End])
				s.Headings = append(slices.Clip(s.Headings), header[:runeStart(header, min(len(header), content.MaxHeading))])
			}
		}
		c.label = c.clip(Label(doc.Title, s.Headings), c.limit/2)
		spans := []text.Span{body}
		if !rows {
			spans = c.section(body)
		}
		for _, span := range spans {
			out = append(out, Passage{span, i, s.Headings, c.label})
		}
	}
	return out, c.err
}

type cutter struct {
	meter
	text     string
	label    string // of the section at hand
	overhead int    // tokens that the Counter adds to any text
}

// A unit is a sentence, or a part of one that is too long for a passage.
type unit struct {
	text.Span
	tokens int
}

func (c *cutter) section(s text.Span) []text.Span {
	if s.Start == s.End {
		return nil
	}
	if c.fits(s, min(whole, c.limit)) {
		return []text.Span{s}
	}
	label := c.tokens(c.label)
	budget := max(1, min(max(target-label, target/2), c.limit-label))
	count := func(p text.Span) int { return c.tokens(c.text[p.Start:p.End]) - c.overhead }
	small := func(p text.Span) bool { return count(p) <= budget }
	var units []unit
	for sentence := range c.sentences(s) {
		for _, part := range c.divide(nil, sentence, small) {
			units = append(units, unit{part, count(part)})
		}
	}
	// Counts of parts need not add up to the count of the whole, so each passage is counted again.
	var out []text.Span
	for _, span := range c.pack(units, budget) {
		out = c.divide(out, span, func(p text.Span) bool { return c.fits(p, c.limit) })
	}
	return out
}

// sentences yields the sentences of s until there is an error.
func (c *cutter) sentences(s text.Span) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		for start, end := s.Start, 0; start < s.End; start = end {
			if end = s.End; end-start > 2*slab {
				end = start + middle(c.text[start:start+2*slab])
			}
			for _, found := range text.Sentences(c.text[start:end]) {
				if c.err != nil || !yield(text.Span{Start: start + found.Start, End: start + found.End}) {
					return
				}
			}
		}
	}
}

func (c *cutter) fits(s text.Span, tokens int) bool {
	return s.End-s.Start <= maxBytes && c.tokens(Input(c.label, c.text[s.Start:s.End])) <= tokens
}

// pack joins units into passages of even size, ending them with a paragraph where one is near.
func (c *cutter) pack(units []unit, budget int) []text.Span {
	left := 0
	for _, u := range units {
		left += u.tokens
	}
	var out []text.Span
	for len(units) > 0 {
		passages := max(1, (left+budget-1)/budget)
		even := left / passages
		span, size := units[0].Span, units[0].tokens
		for units = units[1:]; len(units) > 0; units = units[1:] {
			next := units[0]
			paragraph := strings.Contains(c.text[span.End:next.Start], "\n\n")
			enough := passages > 1 && (size >= even || paragraph && size >= even*2/3)
			if enough || size+next.tokens > budget || next.End-span.Start > maxBytes {
				break
			}
			span.End, size = next.End, size+next.tokens
		}
		out, left = append(out, span), left-size
	}
	return out
}

// divide appends s to out, halved as often as it takes for each part to be small enough.
func (c *cutter) divide(out []text.Span, s text.Span, small func(text.Span) bool) []text.Span {
	if c.err != nil || s.Start == s.End {
		return out
	}
	if s.End-s.Start <= maxBytes && small(s) {
		return append(out, s)
	}
	at := s.Start + middle(c.text[s.Start:s.End])
	if at == s.Start {
		return append(out, s)
	}
	return c.divide(c.divide(out, c.trim(s.Start, at), small), c.trim(at, s.End), small)
}

func (c *cutter) trim(start, end int) text.Span {
	s := strings.TrimLeftFunc(c.text[start:end], unicode.IsSpace)
	start = end - len(s)
	return text.Span{Start: start, End: start + len(strings.TrimRightFunc(s, unicode.IsSpace))}
}
