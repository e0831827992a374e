package step

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
)

// An Aside is a quote that a person should see beside an answer, though it is no
// evidence for it.
type Aside struct {
	Relation string
	Citation
}

// The relations.
const (
	Disagrees = "disagrees"
	Referred  = "referred" // a clause that the evidence refers to
	Amendment = "amendment"
	Amended   = "amended"
	Candidate = "candidate" // the first line of a document that the question may mean
)

// Beside returns what goes with an outcome: the run's Asides and, for a supported answer,
// the clauses that its evidence refers to and a passage that says otherwise.
func (r *Run) Beside(ctx context.Context, outcome Outcome) (asides []Aside, err error) {
	asides = slices.Clone(r.Asides)
	var shown []Citation
	for _, s := range outcome.Sentences {
		if s.Verdict == verify.Supported {
			shown = append(shown, s.Citations...)
		}
	}
	for _, c := range shown {
		clauses, err := r.referredTo(ctx, c.Passage, c.text())
		if err != nil {
			return nil, err
		}
		for _, clause := range clauses {
			asides = append(asides, Aside{Referred, clause})
		}
	}
	if best := outcome.Best(); best.Verdict == verify.Supported {
		against, err := r.disagreement(ctx, best, outcome.Guess)
		if err != nil {
			return nil, err
		}
		asides = append(asides, against...)
	}
	return slices.DeleteFunc(asides, func(a Aside) bool {
		repeats := a.Relation != Candidate && slices.ContainsFunc(shown, a.overlaps)
		shown = append(shown, a.Citation)
		return repeats
	}), nil
}

func (c Citation) text() string { return c.Passage.Text[c.Start:c.End] }

func (c Citation) overlaps(o Citation) bool {
	shift := o.Passage.Start - c.Passage.Start
	return c.Passage.Doc == o.Passage.Doc && c.Start < o.End+shift && o.Start+shift < c.End
}

// disagreement looks through all that was read for a sentence on the same subject as the
// quote that gives the short answer, and that contradicts the answer.
func (r *Run) disagreement(ctx context.Context, s Sentence, short string) ([]Aside, error) {
	closed := slices.Contains([]string{"yes", "no", "是", "否", "不是", "可以", "不可以"}, strings.ToLower(short))
	asked := text.Words(r.Question + " " + verify.FunctionWords)
	short = strings.Join(slices.DeleteFunc(text.Words(short), func(word string) bool { return slices.Contains(asked, word) }), " ")
	i := slices.IndexFunc(s.Citations, func(c Citation) bool { return verify.Overlap(short, c.text()) > 0.5 })
	if closed && len(s.Citations) == 1 {
		i, short = 0, ""
	}
	if i < 0 {
		return nil, nil
	}
	defer r.Meter.Enter(StageJudge)()
	var passages []*Passage
	for _, round := range r.Rounds {
		passages = append(passages, round.Passages...)
	}
	own, about := s.Citations[i], r.Question+" "+s.Text
	for _, c := range slices.Delete(slices.Clone(s.Citations), i, i+1) {
		about += " " + c.text()
	}
	dispute := verify.Dispute{Claim: s.Text, Short: short, About: about, Evidence: verify.Quote{Source: slices.Index(passages, own.Passage), Start: own.Start, End: own.End}}
	quotes, err := dispute.Find(ctx, r.judge(passages), sourcesOf(passages))
	var asides []Aside
	for _, q := range quotes {
		asides = append(asides, Aside{Disagrees, Citation{passages[q.Source], q.Start, q.End}})
	}
	return asides, err
}
