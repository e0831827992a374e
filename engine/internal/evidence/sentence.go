package evidence

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/text"
)

// Citation is a range of bytes in a passage's text.
type Citation struct {
	Passage    *Passage
	Start, End int
}

// Whole cites all of a passage.
func (p *Passage) Whole() Citation { return Citation{p, 0, len(p.Text)} }

// Text returns the words that are cited.
func (c Citation) Text() string { return c.Passage.Text[c.Start:c.End] }

// Overlaps reports whether two citations share any of a document's bytes.
func (c Citation) Overlaps(o Citation) bool {
	shift := o.Passage.Start - c.Passage.Start
	return c.Passage.Doc == o.Passage.Doc && c.Start < o.End+shift && o.Start+shift < c.End
}

// Sentence is a sentence of a passage, or a row of a table.
type Sentence struct {
	Citation
	// Table is set for a row, and Header is then the line of its columns' names, if it has any.
	Table  *index.Table
	Header string
}

// InTable returns a quote as a row of a table.
func (c Citation) InTable(t *index.Table) Sentence {
	s := Sentence{Citation: c, Table: t}
	if names := t.Names(); names != nil {
		s.Header = index.RowLine(names)
	}
	return s
}

// Sentences returns those of a passage. A table's header is no sentence, unless it has no rows.
func (p *Passage) Sentences() (sentences []Sentence) {
	rows := p.Rows()
	for _, span := range text.Sentences(p.Text) {
		s, at := Sentence{Citation: Citation{p, span.Start, span.End}}, p.Start+span.Start
		if _, inHeader := p.Blocks.At(index.Header, at); inHeader && len(rows) > 0 {
			continue
		} else if i := slices.IndexFunc(rows, func(r index.Row) bool { return r.Start == at }); i >= 0 {
			s = s.InTable(rows[i].Table)
		}
		sentences = append(sentences, s)
	}
	return sentences
}

// Warns reports whether a sentence is part of a warning.
func (s Sentence) Warns() bool {
	return s.Passage.Blocks.Overlap(index.Warning, s.Passage.Start+s.Start, s.Passage.Start+s.End)
}

// Shown returns the sentences of a passage that a language model reads.
func (p *Passage) Shown() []Sentence {
	return slices.DeleteFunc(p.Sentences(), func(s Sentence) bool { return slices.Contains(p.Pruned, s.Start) })
}

// Alone returns a copy of a sentence's passage, in which all the others are pruned.
func (s Sentence) Alone() *Passage {
	p := *s.Passage
	p.Pruned = nil
	for _, other := range p.Sentences() {
		if other.Start != s.Start {
			p.Pruned = append(p.Pruned, other.Start)
		}
	}
	return &p
}

// SentencesOf returns all the sentences of some passages.
func SentencesOf(passages []*Passage) (sentences []Sentence) {
	for _, p := range passages {
		sentences = append(sentences, p.Sentences()...)
	}
	return sentences
}

func (s Sentence) row() (_ index.Row, ok bool) {
	if s.Table == nil {
		return index.Row{}, false
	}
	rows := s.Passage.Blocks.Rows(s.Text(), s.Passage.Start+s.Start)
	return append(rows, index.Row{})[0], len(rows) > 0
}

// Cells returns those of a row that are not empty, or nil for a sentence.
func (s Sentence) Cells() (cells []index.Cell) {
	row, _ := s.row()
	for i, text := range row.Cells {
		if text != "" {
			cells = append(cells, row.Cell(i))
		}
	}
	return cells
}

// Spelt returns a sentence on one line, and a row with its column's name before each cell.
func (s Sentence) Spelt() string {
	row, ok := s.row()
	if !ok {
		return text.BoxesInWords(strings.Join(strings.Fields(s.Text()), " "))
	}
	var parts []string
	if row.Group != "" {
		parts = append(parts, row.Group)
	}
	for _, c := range s.Cells() {
		parts = append(parts, strings.TrimPrefix(c.Column+": "+c.Text, ": "))
	}
	if row.Hidden {
		parts = append(parts, "a hidden row")
	}
	return text.BoxesInWords(strings.Join(parts, "; ")) + "."
}

// Join returns sentences as a check reads them, each passage's under its label.
func Join(sentences []Sentence) string {
	var parts []string
	for i, s := range sentences {
		if label := s.Passage.Label(); label != "" && (i == 0 || sentences[i-1].Passage.Label() != label) {
			parts = append(parts, label+":")
		}
		parts = append(parts, s.Spelt())
	}
	return strings.Join(parts, " ")
}

// Passages returns the passages of some sentences, each once.
func Passages(sentences []Sentence) (passages []*Passage) {
	for _, s := range sentences {
		if !slices.Contains(passages, s.Passage) {
			passages = append(passages, s.Passage)
		}
	}
	return passages
}

// Cite returns a citation for each run of sentences that follow one another.
func Cite(sentences []Sentence) (citations []Citation) {
	for _, s := range sentences {
		if n := len(citations) - 1; n >= 0 && citations[n].Passage == s.Passage && citations[n].End <= s.Start && strings.TrimSpace(s.Passage.Text[citations[n].End:s.Start]) == "" {
			citations[n].End = s.End
		} else {
			citations = append(citations, s.Citation)
		}
	}
	return citations
}

// An Aside is a quote that a person should see beside an answer, though it is no evidence for it.
type Aside struct {
	Relation string
	Citation
	// Answer is the other answer that a quote which Disagrees gives.
	Answer string
}

// The relations.
const (
	Disagrees = "disagrees"
	Referred  = "referred" // a clause that the evidence refers to
	Amendment = "amendment"
	Amended   = "amended"
	Candidate = "candidate" // the first line of a document that the question may mean
	LeftOut   = "left_out"  // a row that a computation could not read
	Matches   = "matches"   // a passage that holds some keywords
)
