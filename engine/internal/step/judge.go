package step

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gloss/gloss/engine/internal/calibration"
	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// Citation is a range of bytes in a passage's text.
type Citation struct {
	Passage    *Passage
	Start, End int
}

// Sentence is a judged sentence of an answer or a draft.
type Sentence struct {
	Text      string
	Verdict   verify.Verdict
	Support   float64 // NaN if unknown
	Reason    string  // why it is not supported
	Citations []Citation
	Checks    calibration.Checks
}

// Outcome is the end of a reading. With no sentences, nothing was found.
type Outcome struct {
	Guess     string
	Sentences []Sentence
	Asides    []Aside
	// Fit weighed the sentences' checks, if a generator's were among them.
	Fit *calibration.Fit
	// Transcript is the generator's whole turn in a tag loop.
	Transcript string
	// Votes counts each answer of a run that branched.
	Votes map[string]int
}

// Unchecked is the outcome that no judge has seen, or with no guess that of no answer.
func Unchecked(guess, sentence string) Outcome {
	if guess == "" {
		return Outcome{}
	}
	return Outcome{Guess: guess, Sentences: []Sentence{{Text: sentence, Verdict: verify.Unchecked, Support: math.NaN()}}}
}

// Best returns the sentence that stands best: the one with the most support
// among the supported, else the unchecked, else the rest.
func (o Outcome) Best() Sentence {
	standing := func(s Sentence) float64 {
		switch s.Verdict {
		case verify.Supported:
			return 2 + s.Support
		case verify.Unchecked:
			return 1.5
		}
		return s.Support
	}
	best := Sentence{Verdict: verify.NotFound, Support: math.NaN()}
	for i, s := range o.Sentences {
		if i == 0 || standing(s) > standing(best) {
			best = s
		}
	}
	return best
}

// Judge checks each sentence of a draft against the passages' own text.
func (g *Reading) Judge(ctx context.Context, draft Draft) (Outcome, error) {
	if draft.Prose == "" {
		return Outcome{}, nil
	}
	if g.Skips(StageJudge) {
		return Unchecked(draft.Short, draft.Prose), nil
	}
	defer g.begin(StageJudge)()
	request := g.request("check")
	request.Choices = []string{"Yes", "No"}
	replies, err := g.generate(ctx, models.Generator, request)
	if err != nil {
		return Outcome{}, err
	}
	belief := replies[0].Probs[0]

	var claims []verify.Claim
	spans := text.Sentences(draft.Prose)
	if draft.Compared {
		spans = []text.Span{{End: len(draft.Prose)}}
	}
	for _, span := range spans {
		claims = append(claims, verify.Claim{Text: draft.Prose[span.Start:span.End], Given: g.Question})
	}
	sentences := len(claims)
	for _, fact := range keyFacts(g.data.Notes) {
		claims = append(claims, verify.Claim{Text: fact, Given: g.Question})
	}
	findings, err := g.checkWritten(ctx, claims, g.passages)
	if err != nil {
		return Outcome{}, err
	}

	fit, err := g.Models.Calibration(english(g.Question, g.passages))
	if err != nil {
		return Outcome{}, err
	}
	if g.Kind == kind.Explanation {
		fit = calibration.Fit{Models: fit.Models} // the weights are for answers of a few words
	}
	outcome, sources := Outcome{Guess: draft.Short, Fit: &fit}, sourcesOf(g.passages)
	countsTable := func(f verify.Finding) bool {
		return kind.Tally(g.Question) && countsRows(g.Question, f.Quotes, g.passages)
	}
	for i, claim := range claims[:sentences] {
		f := findings[i]
		if sentences == 1 {
			f = restOnFacts(claim, draft.Short, f, claims[sentences:], findings[sentences:], sources)
		}
		short := verify.Claim{Text: draft.Short, Given: g.Question}
		if missing := cmp.Or(verify.Mismatch(short, sources, f.Quotes), verify.InventedName(short, sources)); sentences == 1 && missing != "" {
			f.Verdict, f.Support, f.Mismatch, f.Reason = verify.Unsupported, 0, true, "the source does not say "+missing
		}
		if f.Verdict == verify.Supported && countsTable(f) {
			f.Verdict, f.Support, f.Mismatch, f.Reason = verify.Unsupported, 0, true, "it would take counting or adding up a table's rows"
		}
		s := newSentence(claim.Text, f, g.passages)
		if s.Checks[calibration.SelfCheck] = belief; !math.IsNaN(draft.Probability) {
			s.Checks[calibration.Answer] = draft.Probability
		}
		// A true sentence can still answer another question than the one asked.
		if s.Verdict != verify.Unchecked {
			s.Support = fit.Support(s.Checks)
		}
		if s.Verdict == verify.Supported && s.Support < fit.Least() {
			s.Verdict, s.Reason = verify.Unsupported, "the checks doubt that it answers the question"
		}
		outcome.Sentences = append(outcome.Sentences, s)
	}
	var facts []Sentence
	for i := sentences; i < len(claims); i++ {
		if findings[i].Verdict == verify.Supported && !countsTable(findings[i]) {
			facts = append(facts, newSentence(claims[i].Text, findings[i], g.passages))
		}
	}
	return g.withFacts(ctx, outcome, facts)
}

// Verify checks one sentence against passages.
func (r *Run) Verify(ctx context.Context, sentence string, passages []*Passage) (Sentence, error) {
	defer r.begin(StageJudge)()
	findings, err := r.check(ctx, []verify.Claim{{Text: sentence, Draft: true}}, passages)
	if err != nil {
		return Sentence{}, err
	}
	return newSentence(sentence, findings[0], passages), nil
}

// check judges claims against passages.
func (r *Run) check(ctx context.Context, claims []verify.Claim, passages []*Passage) ([]verify.Finding, error) {
	for i, claim := range claims {
		language := text.Language(claim.Text)
		if !slices.ContainsFunc(passages, func(p *Passage) bool { return text.Language(p.Text) != language }) {
			continue
		}
		var pairs []models.Pair
		for _, sentence := range verify.Sentences(sourcesOf(passages)) {
			pairs = append(pairs, models.Pair{A: claim.Text, B: sentence})
		}
		var err error
		if claims[i].Likeness, err = r.Models.Score(ctx, false, pairs); err != nil {
			return nil, err
		}
	}
	return verify.Check(ctx, r.judge(passages), claims, sourcesOf(passages))
}

// judge picks the model that can read the pairs.
func (r *Run) judge(passages []*Passage) verify.Judge {
	return func(ctx context.Context, pairs []models.Pair) ([]models.Entailment, error) {
		// A sentence may be too short to tell by, so its passage and the question count too.
		readable := english(r.Question, passages) && !slices.ContainsFunc(pairs, func(p models.Pair) bool { return !text.English(p.A) || !text.English(p.B) })
		return r.Models.Judge(ctx, readable, pairs)
	}
}

func sourcesOf(passages []*Passage) (sources []verify.Source) {
	for _, p := range passages {
		sources = append(sources, verify.Source{Label: p.Label(), Text: p.Text})
	}
	return sources
}

func newSentence(s string, f verify.Finding, passages []*Passage) Sentence {
	sentence := Sentence{Text: s, Verdict: f.Verdict, Support: f.Support, Reason: f.Reason}
	if sentence.Checks = (calibration.Checks{}); f.Verdict == verify.Unchecked {
		sentence.Support = math.NaN()
	} else if f.Mismatch {
		sentence.Checks[calibration.Numbers] = 0
	} else {
		sentence.Checks[calibration.Numbers], sentence.Checks[calibration.Entailment] = 1, f.Support
	}
	for _, q := range f.Quotes {
		sentence.Citations = append(sentence.Citations, Citation{passages[q.Source], q.Start, q.End})
	}
	return sentence
}
