// Package verify checks claims against source text.
//
// A claim is judged on windows of a few sentences, by an entailment model and by
// a mechanical comparison of its numbers, units and identifiers. Both must
// pass. The window that passes best is the citation.
package verify

import (
	"context"
	"regexp"
	"slices"

	"github.com/gloss/gloss/models"
)

// Verdict is what a check found.
type Verdict string

// The verdicts.
const (
	Supported    Verdict = "supported"
	Unsupported  Verdict = "unsupported"
	Contradicted Verdict = "contradicted"
	Unchecked    Verdict = "unchecked"
	NotFound     Verdict = "not_found"
)

// Source is a passage that a claim may rest on. The label, its title and
// headings, is read with every window of the text.
type Source struct{ Label, Text string }

// Quote is a range of bytes in the text of the source with that index.
type Quote struct{ Source, Start, End int }

// Claim is a sentence to check.
type Claim struct {
	Text string
	// Given is the question that the claim answers, if any. What the claim
	// repeats from it may stand anywhere in the sources, not only in the quotes.
	Given string
	// Likeness, if set, scores each of the sources' Sentences against the claim. It
	// stands in for shared words, which a claim in another language lacks.
	Likeness []float32
	// Draft marks a sentence that was not written from the sources. It keeps less of
	// their wording, and may draw on more of their sentences.
	Draft bool
}

// least is the entailment that a claim needs. The judge gives much of a paraphrase's
// probability to "neutral".
func (c Claim) least() float64 {
	if c.Draft {
		return 0.3
	}
	return 0.5
}

// Finding is the result for one claim.
type Finding struct {
	Verdict Verdict
	// Support is the judge's probability of entailment, or 0 if the mechanical
	// check failed.
	Support float64
	Quotes  []Quote // the evidence for or against, or else the nearest miss
	Reason  string  // for a claim that is not supported
	// Mismatch says that the mechanical check failed.
	Mismatch bool
}

// Judge weighs each hypothesis B against its premise A.
type Judge func(context.Context, []models.Pair) ([]models.Entailment, error)

// Check returns a finding for each claim. The judge is called once.
func Check(ctx context.Context, judge Judge, claims []Claim, sources []Source) ([]Finding, error) {
	corpus := newCorpus(sources)
	var pairs []models.Pair
	premises := make([][][]Quote, len(claims))
	for i, claim := range claims {
		premises[i] = corpus.premises(claim)
		for _, quotes := range premises[i] {
			pairs = append(pairs, models.Pair{A: spellLives(Join(sources, quotes)), B: claim.Text})
		}
	}
	var results []models.Entailment
	if len(pairs) > 0 {
		var err error
		if results, err = judge(ctx, pairs); err != nil {
			return nil, err
		}
	}
	findings := make([]Finding, len(claims))
	for i, claim := range claims {
		n := len(premises[i])
		findings[i], results = decide(claim, sources, premises[i], results[:n]), results[n:]
	}
	return findings, nil
}

var life = regexp.MustCompile(`([(;] ?)((?:\d\d? \p{Lu}\w+|\p{Lu}\w+ \d\d?,) (\d{4})) ?[–—-] ?((?:\d\d? \p{Lu}\w+|\p{Lu}\w+ \d\d?,) (\d{4}))\)`)

// spellLives says what two full dates in brackets, a lifetime apart, mean by
// convention. The judge does not know it.
func spellLives(premise string) string {
	return life.ReplaceAllStringFunc(premise, func(s string) string {
		if m := life.FindStringSubmatch(s); parseDigits(m[5])-parseDigits(m[3]) >= 15 {
			return m[1] + "born " + m[2] + ", died " + m[4] + ")"
		}
		return s
	})
}

// decide weighs the judge's results for a claim's premises, the likeliest first.
func decide(claim Claim, sources []Source, premises [][]Quote, results []models.Entailment) Finding {
	if len(premises) == 0 {
		return Finding{Verdict: NotFound, Reason: "no passage speaks of this"}
	}
	if !slices.ContainsFunc(results, func(r models.Entailment) bool { return r.Unjudged == "" }) {
		// The mechanical check needs no judge.
		for _, quotes := range premises {
			if Mismatch(claim, sources, quotes) == "" {
				return Finding{Verdict: Unchecked, Quotes: quotes, Reason: results[0].Unjudged}
			}
		}
	}
	best := Finding{Quotes: premises[0]}
	for i, quotes := range premises {
		// A later premise is longer or less like the claim, so it must do clearly better.
		const margin = 0.05
		p := results[i].Entail
		if (p > best.Support+margin || best.Support < claim.least() && p > best.Support) && Mismatch(claim, sources, quotes) == "" {
			best = Finding{Support: p, Quotes: quotes}
		}
	}
	if best.Support >= claim.least() {
		best.Verdict = Supported
		return best
	}
	best.Verdict, best.Quotes, best.Reason = Unsupported, premises[0], "the judge did not find it in the source"
	// The judge also calls unrelated text a contradiction, so it is believed only
	// about a window that is much like the claim.
	if results[0].Contradict > 0.9 && Overlap(claim.Text, Join(sources, premises[0])) >= 0.6 {
		best.Verdict, best.Reason = Contradicted, "the source says otherwise"
	}
	if missing := Mismatch(claim, sources, premises[0]); missing != "" {
		best.Reason, best.Mismatch = "the source does not say "+missing, best.Support == 0
	}
	return best
}
