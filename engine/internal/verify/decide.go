package verify

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/internal/text"
	"github.com/gloss/gloss/models"
)

// Decide gives a claim its verdict. Its evidence must be in the document that the question is
// about, and hold its figures. Then a blind check and the judge read that evidence, and their
// calibrated sum with the claim's Signals must be high enough.
func Decide(ctx context.Context, e env.Env, c Claim) (d Decision, err error) {
	if e.Skips(trace.Judge) {
		return Undecided(c), nil
	}
	defer e.Trace.Begin(trace.Judge)()
	d = Decision{Claim: c, Checks: calibration.Checks{}}
	if maps.Copy(d.Checks, c.Signals); c.Basis == Computed {
		return d.fromParts(), nil
	}
	var judged *models.Entailment
	if c.Basis == Stated {
		if d.Rests, judged, err = bestWindow(ctx, e, c); err != nil {
			return d, err
		}
	}
	if refused, ok := d.byRule(judged); !ok {
		return refused, nil
	}
	if c.Written() {
		if judged, err = judge(ctx, e, d.Claim); err != nil {
			return d, err
		}
	}
	belief, err := blindCheck(ctx, e, d.Claim, judged)
	if err != nil || math.IsNaN(belief) {
		return d.refuse(Unsupported, NoVerdict), err
	}
	d.Checks[calibration.SelfCheck] = belief
	return d.weigh(e, judged)
}

func (d Decision) refuse(v Verdict, cause Cause) Decision {
	d.Verdict, d.Cause = v, cause
	return d
}

// byRule makes the checks that need no model, and that no model outweighs.
func (d Decision) byRule(judged *models.Entailment) (_ Decision, passed bool) {
	inDocument := func(s evidence.Sentence) bool { return d.About == nil || slices.Contains(d.About, s.Passage.Doc) }
	switch {
	case len(d.Rests) == 0:
		return d.refuse(NotFound, NoEvidence), false
	case !slices.ContainsFunc(d.Rests, inDocument):
		return d.refuse(Unsupported, OtherDocument), false
	case d.Partial:
		return d.refuse(Unsupported, NotComputed), false
	case d.Query.Tied:
		return d.refuse(Unsupported, Tied), false
	case d.Basis == Queried && d.Checks[calibration.Agreement] < 0.5:
		return d.refuse(Unsupported, OtherQuery), false
	case !d.Denies() && d.Basis != Queried:
		d.Missing = Missing(d.Claim)
	}
	if d.Checks[calibration.Numbers] = 1; d.Missing == "" {
		return d, true
	}
	if d.Checks[calibration.Numbers] = 0; d.Basis == Stated && (d.contradicted(judged) || givesOtherFigure(d.Claim)) {
		return d.refuse(Contradicted, NotInSource), false
	}
	return d.refuse(Unsupported, NotInSource), false
}

// weigh sums the checks. The blind check has a veto, but the judge has none: it refuses
// long clauses and table rows that are right.
func (d Decision) weigh(e env.Env, judged *models.Entailment) (Decision, error) {
	fit, err := e.Models.Calibration(english(d.Claim), string(d.Basis))
	if err != nil {
		return d, err
	}
	if judged != nil && judged.Unjudged == "" {
		d.Checks[calibration.Entailment] = judged.Entail
	}
	d.Fit, d.Support = &fit, fit.Support(d.Checks)
	confirmed := d.Basis.Confirmed(d.Checks)
	noted, pointed := d.Checks[calibration.Note]
	switch stands := confirmed && d.Support >= calibration.Least; {
	case stands && judged != nil && judged.Unjudged != "":
		d.Verdict, d.Cause, d.Support = Unchecked, NotJudged, math.NaN()
	case stands:
		d.Verdict = Supported
	case d.Basis == Stated && d.contradicted(judged):
		d = d.refuse(Contradicted, SaysOtherwise)
	case d.Basis == Queried:
		d = d.refuse(Unsupported, OtherQuery)
	case pointed && noted < 0.5 && !d.Denies():
		d = d.refuse(Unsupported, OtherQuestion)
	case !confirmed:
		d = d.refuse(Unsupported, NotConfirmed)
	default:
		d = d.refuse(Unsupported, Doubted)
	}
	return d, nil
}

// contradicted believes the judge only about evidence that is much like the claim, since it
// calls unrelated text a contradiction too.
func (d Decision) contradicted(judged *models.Entailment) bool {
	return judged != nil && judged.Contradict > 0.9 && match.Overlap(d.Text, evidence.Join(d.Rests)) >= 0.6
}

// fromParts lets a Computed claim stand as well as the weakest of its parts.
func (d Decision) fromParts() Decision {
	d.Verdict, d.Support = Supported, 1
	for _, part := range d.From {
		d.Support = min(d.Support, part.Support)
		if part.Verdict == Unchecked && d.Verdict == Supported {
			d.Verdict = Unchecked
		} else if !part.Stands() {
			d = d.refuse(Unsupported, PartFailed)
		}
	}
	if len(d.From) == 0 || len(d.Rests) == 0 {
		d.Support = 0
		return d.refuse(NotFound, NoEvidence)
	}
	return d
}

// judge asks whether the evidence entails the claim's sentence.
func judge(ctx context.Context, e env.Env, c Claim) (*models.Entailment, error) {
	results, err := e.Models.Judge(ctx, english(c), []models.Pair{{A: evidence.Join(c.Rests), B: c.Text}})
	if err != nil {
		return nil, err
	}
	return &results[0], nil
}

// english reports whether English-only models can read a claim. A sentence may be too short to
// tell by, so its passage and the question count too.
func english(c Claim) bool {
	return text.English(c.Text) && evidence.English(c.Question, evidence.Passages(c.Rests))
}
