package verify

import (
	"regexp"
	"slices"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/internal/figure"
	"github.com/gloss/gloss/internal/match"
)

// Missing returns the first number, measure or identifier of a claim that its evidence does not
// hold, or a name in its answer that is half invented, or "". Models let 52 pass for 25. What
// the claim repeats from its question may stand anywhere in what was read.
func Missing(c Claim) string {
	read := evidence.SentencesOf(slices.Concat(c.Read, evidence.Passages(c.Rests)))
	quoted, given := figuresOf(c.Rests), figure.In(c.Question)
	for _, f := range slices.Concat(figure.Firm(c.Answer), figure.Firm(c.Text)) {
		if !f.Among(quoted) && !(f.Among(given) && f.Among(figuresOf(read))) {
			return f.Written
		}
	}
	return inventedName(c.Answer, c.Question+" "+evidence.Join(read))
}

// figuresOf gives a cell the unit and scale of its column, its row and its table's note.
func figuresOf(sentences []evidence.Sentence) (figures []figure.Figure) {
	for _, s := range sentences {
		figures = append(figures, figure.In(s.Passage.Label())...)
		cells := s.Cells()
		if cells == nil {
			figures = append(figures, figure.In(s.Text())...)
			continue
		}
		for _, c := range cells {
			figures = append(figures, figure.In(c.Column)...)
			figures = append(figures, figure.InCell(c.Column+" "+c.Row+" "+cells[0].Column, c.Text, c.Scale)...)
		}
	}
	return figures
}

// givesOtherFigure reports whether the evidence says what a claim does, but for a figure.
func givesOtherFigure(c Claim) bool {
	source, quoted, claimed := evidence.Join(c.Rests), figuresOf(c.Rests), figure.Firm(c.Text)
	words := match.Subject(c.Text)
	for _, f := range claimed {
		words = words.Less(match.TermsOf(f.Written))
	}
	return words.Share(match.TermsOf(source)) >= 0.8 && slices.ContainsFunc(claimed, func(f figure.Figure) bool {
		return !f.Among(quoted) && slices.ContainsFunc(quoted, func(o figure.Figure) bool { return !o.Loose && o.Unit == f.Unit && !o.Among(claimed) })
	})
}

var fullName = regexp.MustCompile(`\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+`)

// inventedName returns the first name in an answer of which only a part is known. Models let one
// sister pass for another. A name that is wholly new is left to them, since it may be a translation.
func inventedName(answer, known string) string {
	for _, name := range fullName.FindAllString(answer, -1) {
		if share := match.Subject(name).Share(match.TermsOf(known)); 0 < share && share < 1 {
			return name
		}
	}
	return ""
}
