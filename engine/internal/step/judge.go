package step

import (
	"context"
	"math"
	"slices"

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
}

// Outcome is the end of a reading. With no sentences, nothing was found.
type Outcome struct {
	Guess     string
	Sentences []Sentence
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
	defer g.begin(StageJudge)()
	request := g.request("check")
	request.Choices = []string{"Yes", "No"}
	replies, err := g.generate(ctx, models.Generator, request)
	if err != nil {
		return Outcome{}, err
	}
	belief := replies[0].Probs[0]

	var claims []verify.Claim
	for _, span := range text.Sentences(draft.Prose) {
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

	outcome, sources := Outcome{Guess: draft.Short}, sourcesOf(g.passages)
	for i, claim := range claims[:sentences] {
		f := findings[i]
		if sentences == 1 {
			f = restOnFacts(claim, draft.Short, f, claims[sentences:], findings[sentences:], sources)
		}
		if missing := verify.Mismatch(verify.Claim{Text: draft.Short, Given: g.Question}, sources, f.Quotes); sentences == 1 && missing != "" {
			f.Verdict, f.Support, f.Reason = verify.Unsupported, 0, "the source does not say "+missing
		}
		// A true sentence can still answer another question than the one asked.
		if f.Support = math.Sqrt(f.Support * belief); f.Verdict == verify.Supported && f.Support < 0.5 {
			f.Verdict, f.Reason = verify.Unsupported, "the generator doubts that it answers the question"
		}
		outcome.Sentences = append(outcome.Sentences, newSentence(claim.Text, f, g.passages))
	}
	return outcome, nil
}

// restOnFacts lets a comparison or a two-hop answer stand on the key facts of its
// note, which no one window states together. Every such fact must hold in the
// source, and the sentence may add nothing to them and the question.
func restOnFacts(claim verify.Claim, short string, own verify.Finding, stated []verify.Claim, facts []verify.Finding, sources []verify.Source) verify.Finding {
	joint := verify.Finding{Verdict: verify.Supported, Support: 1}
	for _, f := range facts {
		if f.Verdict != verify.Supported {
			return own
		}
		joint.Support, joint.Quotes = min(joint.Support, f.Support), append(joint.Quotes, f.Quotes...)
	}
	if own.Verdict == verify.Supported {
		own.Quotes = merged(append(joint.Quotes, own.Quotes...))
		return own
	}
	joint.Quotes = merged(joint.Quotes)
	known := claim.Given + " " + verify.Join(sources, joint.Quotes) + " " + reasoning
	for _, fact := range stated {
		known += " " + fact.Text
	}
	if len(joint.Quotes) < 2 || verify.Overlap(claim.Text+" "+short, known) < 1 || verify.Mismatch(claim, sources, joint.Quotes) != "" {
		return own
	}
	return joint
}

// reasoning holds the words that a conclusion may use besides those of its facts.
const reasoning = `yes no not so and but or while whereas because therefore thus both neither nor only also too
	a an the that this these it its he she his her they their who which whose is are was were be been has have had do does did
	of in on at to for from by with as than same different common share more less fewer most least
	earlier later before after first last older younger longer shorter larger smaller higher lower
	是 否 不 的 了 和 与 而 但 都 也 在 比 更 较 早 晚 多 少 大 小 长 短 高 低 因 为 所 以 此 相 同`

// merged joins the quotes that overlap, and keeps their order.
func merged(quotes []verify.Quote) (out []verify.Quote) {
	for _, q := range quotes {
		i := slices.IndexFunc(out, func(o verify.Quote) bool { return o.Source == q.Source && o.Start < q.End && q.Start < o.End })
		if i < 0 {
			out = append(out, q)
		} else {
			out[i].Start, out[i].End = min(out[i].Start, q.Start), max(out[i].End, q.End)
		}
	}
	return out
}

// Verify checks one sentence against passages.
func (r *Run) Verify(ctx context.Context, sentence string, passages []*Passage) (Sentence, error) {
	defer r.begin(StageJudge)()
	findings, err := r.check(ctx, []verify.Claim{{Text: sentence}}, passages)
	if err != nil {
		return Sentence{}, err
	}
	return newSentence(sentence, findings[0], passages), nil
}

// check runs the judge that can read the claims and their premises.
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
	return verify.Check(ctx, func(ctx context.Context, pairs []models.Pair) ([]models.Entailment, error) {
		// A sentence may be too short to tell by, so its passage and the question count too.
		readable := english(r.Question, passages) && !slices.ContainsFunc(pairs, func(p models.Pair) bool { return !text.English(p.A) || !text.English(p.B) })
		return r.Models.Judge(ctx, readable, pairs)
	}, claims, sourcesOf(passages))
}

func sourcesOf(passages []*Passage) (sources []verify.Source) {
	for _, p := range passages {
		sources = append(sources, verify.Source{Label: p.Label(), Text: p.Text})
	}
	return sources
}

func newSentence(s string, f verify.Finding, passages []*Passage) Sentence {
	sentence := Sentence{Text: s, Verdict: f.Verdict, Support: f.Support, Reason: f.Reason}
	if f.Verdict == verify.Unchecked {
		sentence.Support = math.NaN()
	}
	for _, q := range f.Quotes {
		sentence.Citations = append(sentence.Citations, Citation{passages[q.Source], q.Start, q.End})
	}
	return sentence
}
