package step

import (
	"context"
	"slices"
	"strings"

	"github.com/gloss/gloss/engine/internal/calibration"
	"github.com/gloss/gloss/engine/internal/kind"
	"github.com/gloss/gloss/engine/internal/verify"
)

// withFacts lets the supported facts of the note add to an outcome, or stand in for it.
func (g *Reading) withFacts(ctx context.Context, outcome Outcome, facts []Sentence) (Outcome, error) {
	if outcome.Best().Verdict == verify.Supported {
		if g.Kind == kind.Explanation {
			outcome.Sentences = withNew(outcome.Sentences, slices.DeleteFunc(facts, func(f Sentence) bool { return verify.Overlap(f.Text, g.data.Answer) >= 0.7 }))
		}
		return outcome, nil
	}
	// The generator pads an explanation with what the source does not say. And under an
	// amendment no one short answer is quite right, so the checks doubt any.
	padded := g.Kind == kind.Explanation && outcome.Sentences[0].Checks[calibration.SelfCheck] >= 0.5
	if len(facts) > 0 && padded || slices.ContainsFunc(facts, g.citesAmendment) {
		standing := withNew(nil, facts)
		return Outcome{Guess: joined(standing), Sentences: append(standing, outcome.Sentences...)}, nil
	}
	// Mostly a true fact must not stand in, since it may answer another question.
	facts = slices.DeleteFunc(facts, func(f Sentence) bool { return verify.Overlap(outcome.Guess, f.Text) < 0.3 })
	if standing := g.partysOwn(outcome, facts); standing != nil {
		return Outcome{Guess: joined(standing), Sentences: standing}, nil
	}
	// The generator muddles passages that disagree.
	for _, f := range facts {
		if verify.Overlap(g.Question, f.Text+" "+verify.FunctionWords) < 1 {
			continue
		}
		if against, err := g.disagreement(ctx, f, f.Text); err != nil || against != nil {
			return Outcome{Guess: f.Text, Sentences: []Sentence{f}}, err
		}
	}
	return outcome, nil
}

func (r *Run) citesAmendment(s Sentence) bool {
	return slices.ContainsFunc(r.Asides, func(a Aside) bool { return a.Relation == Amendment && slices.ContainsFunc(s.Citations, a.overlaps) })
}

// partysOwn returns what a named party's documents say on the point, as facts or else
// word for word. The judge cannot tell who "the Tenant" is, and so fails a sentence that
// gives the name.
func (g *Reading) partysOwn(outcome Outcome, facts []Sentence) []Sentence {
	failed := outcome.Sentences[0]
	belief := failed.Checks[calibration.SelfCheck]
	if belief < 0.5 {
		return nil
	}
	for _, c := range failed.Citations {
		if len(facts) == 0 && failed.Checks[calibration.Numbers] == 1 && verify.Overlap(outcome.Guess, c.text()) == 1 {
			facts = append(facts, Sentence{Text: c.text(), Verdict: verify.Supported, Support: belief, Citations: []Citation{c}, Checks: calibration.Checks{calibration.SelfCheck: belief}})
		}
	}
	return withNew(nil, slices.DeleteFunc(slices.Clone(facts), func(f Sentence) bool { return g.titles[f.Citations[0].Passage.Doc] == "" }))
}

func joined(sentences []Sentence) string {
	var texts []string
	for _, s := range sentences {
		texts = append(texts, s.Text)
	}
	return strings.Join(texts, " ")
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
