package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/internal/match"
)

// relationNearest marks the quote that came nearest to an answer, in a refusal.
const relationNearest = "nearest"

// A rendering puts an outcome into an Answer, whose Question, Coverage and Unread are set.
type rendering struct {
	*Answer
	wording
	ctx   context.Context
	view  env.Corpus
	out   outcome.Outcome
	lines []string
}

func (a *Answer) render(ctx context.Context, view env.Corpus, out outcome.Outcome) {
	r, best := &rendering{Answer: a, wording: wordingFor(a.Question), ctx: ctx, view: view, out: out}, out.Best()
	a.Kind, a.Guess, a.Candidates, a.OutOfTime = string(cmp.Or(out.Kind, plan.Fact)), out.Guess, out.Candidates, out.Late
	a.Verdict, a.Support, a.Transcript, a.Votes = NotFound, known(best.Support), out.Transcript, out.Votes
	a.Sentences, a.Citations = []Sentence{}, []Citation{}
	for _, d := range out.Decisions {
		if a.Sentences = append(a.Sentences, sentenceOf(ctx, view, r.shown(d))); d.Fit != nil && (a.Calibration == nil || d.Stands()) {
			a.Calibration = new(calibrationOf(*d.Fit))
		}
	}
	switch onlyPassages := slices.ContainsFunc(out.Asides, func(a evidence.Aside) bool { return a.Relation == evidence.Matches }); {
	case best.Stands():
		r.standing(best)
	case onlyPassages:
		r.passages()
	default:
		r.refused(best)
	}
	r.computation(best)
	r.asides()
	r.limits(best)
	a.Text = strings.Join(r.lines, "\n")
}

func (r *rendering) say(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// shown gives a decision the words that a person reads. The blind check saw only the short
// answer, so the sentence around it is shown only if the judge found that too.
func (r *rendering) shown(d verify.Decision) verify.Decision {
	entailed, judged := d.Checks[calibration.Entailment]
	switch {
	case d.Denies():
		d.Text, d.Rests = r.absent, nil
	case !d.Written():
	case d.Stands() && judged && entailed < 0.5:
		d.Text = d.Answer
	case match.YesOrNo(d.Answer) && !strings.HasPrefix(strings.ToLower(d.Text), strings.ToLower(d.Answer)):
		first := []rune(d.Answer)
		d.Text = strings.ToUpper(string(first[:1])) + string(first[1:]) + r.stop + d.Text
	case match.Overlap(d.Answer, d.Text) < 0.5:
		d.Text = d.Answer
	}
	return d
}

// standing writes the sentences that stand, each with its citations' numbers.
func (r *rendering) standing(best verify.Decision) {
	r.Verdict, r.Answer.Answer = Verdict(best.Verdict), r.Guess
	var texts []string
	for _, s := range r.Sentences {
		if s.Verdict != r.Verdict {
			continue
		}
		marks := ""
		for _, c := range s.Citations {
			marks += r.cite(c)
		}
		r.lines, texts = append(r.lines, strings.TrimSpace(s.Text+" "+marks)), append(texts, s.Text)
	}
	if best.Basis == verify.Computed && len(texts) < len(r.Sentences) {
		r.Answer.Answer = strings.Join(texts, "; ") // the guess has items that failed
	}
	for _, side := range r.out.Unanswered {
		r.say(r.unanswered, side)
	}
}

// cite adds a citation, unless it is there, and returns its number in brackets.
func (r *rendering) cite(c Citation) string {
	i := slices.IndexFunc(r.Citations, func(other Citation) bool { return reflect.DeepEqual(c, other) })
	if i < 0 {
		i, r.Citations = len(r.Citations), append(r.Citations, c)
	}
	return fmt.Sprintf("[%d]", i+1)
}

// passages gives the likeliest passages, and claims nothing.
func (r *rendering) passages() {
	r.Verdict, r.Support, r.lines = Unchecked, nil, []string{r.keywords}
	if r.out.Late {
		r.lines = []string{r.late}
	}
	for _, aside := range r.out.Asides {
		if aside.Relation == evidence.Matches {
			r.cite(citationOf(r.ctx, r.view, aside.Citation))
		}
	}
}

// refused says why there is no answer, and what came nearest. A draft that the sources have no
// word of came from the model's memory, and is not shown.
func (r *rendering) refused(best verify.Decision) {
	switch {
	case r.out.Empty:
		r.lines = []string{r.empty}
	case r.out.Late:
		r.lines = []string{r.tooLate}
	case r.out.Kind == plan.Summary && r.Coverage.PassagesRead == 0:
		r.lines = []string{r.unnamed}
	case r.out.Ambiguous:
		r.lines = []string{r.ambiguous}
	case r.out.Computation != nil:
		r.Draft, r.lines = best.Text, []string{fmt.Sprintf(r.doubtedResult, r.reason(best)), fmt.Sprintf(r.draft, best.Text) + " " + r.citeNearest(best)}
	case r.out.Fault != nil:
		r.lines = []string{fmt.Sprintf(r.notComputable, r.out.Fault.Name, r.out.Fault.Cause)}
	case r.out.Kind == plan.Collection:
		r.lines = []string{r.notComputed}
	default:
		r.lines = []string{r.refusal}
	}
	if len(best.Rests) == 0 || r.out.Kind == plan.Collection {
		return
	}
	r.say(r.nearest, r.citeNearest(best), r.reason(best))
	if best.Basis != verify.Verbatim && (match.YesOrNo(best.Answer) || match.Subject(best.Answer).Share(match.TermsOf(evidence.Join(best.Rests)+" "+best.Question)) >= 0.5) {
		r.Draft = r.shown(best).Text
		r.say(r.draft, r.Draft)
	}
}

func (r *rendering) citeNearest(best verify.Decision) (marks string) {
	for _, quote := range evidence.Cite(best.Rests) {
		c := citationOf(r.ctx, r.view, quote)
		c.Relation = relationNearest
		marks += r.cite(c)
	}
	return marks
}

// computation says what was computed, and from how many rows.
func (r *rendering) computation(best verify.Decision) {
	c := r.out.Computation
	if c == nil {
		return
	}
	r.Computation = new(Computation(*c))
	r.say(r.computed, c.Words, strings.Join(c.Tables, "; "), c.Rows)
	if c.Rows > len(best.Rests) {
		r.lines[len(r.lines)-1] += fmt.Sprintf(r.firstRows, len(best.Rests))
	}
	if c.Hidden > 0 {
		r.lines[len(r.lines)-1] += fmt.Sprintf(r.hiddenRows, c.Hidden)
	}
}

// asides introduces the quotes that are not evidence.
func (r *rendering) asides() {
	said := ""
	for _, aside := range r.out.Asides {
		if aside.Relation == evidence.Matches && r.Answer.Answer == "" {
			continue // they stand in for the answer
		} else if aside.Answer != "" {
			r.say(r.otherAnswer+" ", aside.Answer)
		} else if aside.Relation != said {
			count := r.Candidates
			if aside.Relation == evidence.LeftOut {
				count = r.Computation.Unread
			}
			r.lines = append(r.lines, strings.ReplaceAll(r.relations[aside.Relation], "%d", strconv.Itoa(count))+" ")
		}
		c := citationOf(r.ctx, r.view, aside.Citation)
		c.Relation, said = aside.Relation, aside.Relation
		r.lines[len(r.lines)-1] += r.cite(c)
	}
}

// limits says how much was not read, where that matters.
func (r *rendering) limits(best verify.Decision) {
	c, absent := r.Coverage, best.Denies() && best.Stands()
	switch {
	case r.out.OverRows(): // every row was read
	case r.out.Passages > 0:
		r.say(r.readOfDocument, min(c.PassagesRead, r.out.Passages), r.out.Passages)
	case r.out.Kind == plan.Collection || r.out.Kind == plan.Summary && c.DocumentsRead > 1 && c.PassagesRead < c.Passages:
		if r.say(r.readOfScope, c.PassagesRead, c.Passages, c.DocumentsRead, c.Documents); c.Documents > 1 {
			r.lines[len(r.lines)-1] += r.each
		}
	}
	if r.Unread == 1 {
		r.unreadFiles = r.unreadFile
	}
	if r.Unread > 0 && !r.out.Late && (r.Verdict == NotFound || absent || r.Computation != nil) {
		r.lines = append(r.lines, strings.TrimSpace(fmt.Sprintf(r.unreadFiles, r.Unread)))
	}
}
