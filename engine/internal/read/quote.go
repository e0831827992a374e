package read

import (
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/gather"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
)

// Quote answers in the source's own words, since a retelling could lose a step or a warning:
// with all of a passage that has steps, or else with the paragraphs that the note points into.
func (r Reading) Quote(note Note) verify.Claim {
	c := r.claim(verify.Verbatim, note)
	if c.Rests == nil && len(r.sentences) > 0 {
		c.Rests = r.sentences[:1]
	} else if c.Rests == nil {
		return verify.Claim{}
	}
	p := c.Rests[0].Passage
	c.Key = slices.DeleteFunc(c.Rests, func(s evidence.Sentence) bool { return s.Passage != p })
	slices.SortFunc(c.Key, func(a, b evidence.Sentence) int { return a.Start - b.Start })
	start, end := 0, len(p.Text)
	if last := c.Key[len(c.Key)-1].End; !gather.HasSteps(p.Passage) {
		rest, _, _ := strings.Cut(p.Text[last:], "\n\n")
		start, end = max(0, strings.LastIndex(p.Text[:c.Key[0].Start], "\n\n")), last+len(rest)
	}
	c.Rests = slices.DeleteFunc(p.Sentences(), func(s evidence.Sentence) bool { return s.Start < start || s.End > end })
	c.Text = strings.TrimSpace(p.Text[start:end])
	c.Answer = c.Text
	return withVerbal(c)
}

// Absence returns the claim that a document lacks what was looked for, given the claim that came
// nearest and the share of the document that was read.
func Absence(nearest verify.Claim, share float64) verify.Claim {
	c := verify.Claim{Basis: verify.Absent, Question: nearest.Question, Answer: "no such clause", Text: "no such clause", Rests: nearest.Rests, About: nearest.About}
	if c.Signals = (calibration.Checks{}); share < 1 {
		c.Basis, c.Signals[calibration.Coverage] = verify.AbsentInPart, share
	}
	for _, name := range []string{calibration.Note, calibration.Verbal} {
		if p, ran := nearest.Signals[name]; ran {
			c.Signals[name] = 1 - p
		}
	}
	return c
}
