package verify

import (
	"strings"
	"testing"

	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
)

func decide(t *testing.T, m *envtest.Models, c Claim) Decision {
	t.Helper()
	d, err := Decide(t.Context(), envtest.On(nil, m), c)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheGate(t *testing.T) {
	source := envtest.Passage("Tolland cleans the lift for £40.")
	source.Doc = 7
	for name, c := range map[string]struct {
		change  func(*Claim, *envtest.Models)
		check   string
		verdict Verdict
		cause   Cause
	}{
		"a right answer":         {func(*Claim, *envtest.Models) {}, "Yes", Supported, ""},
		"in the named document":  {func(c *Claim, _ *envtest.Models) { c.About = []int64{7} }, "Yes", Supported, ""},
		"in another document":    {func(c *Claim, _ *envtest.Models) { c.About = []int64{8} }, "Yes", Unsupported, OtherDocument},
		"no evidence":            {func(c *Claim, _ *envtest.Models) { c.Rests = nil }, "Yes", NotFound, NoEvidence},
		"another figure":         {func(c *Claim, _ *envtest.Models) { c.Answer = "£50" }, "Yes", Unsupported, NotInSource},
		"a few of the rows":      {func(c *Claim, _ *envtest.Models) { c.Partial = true }, "Yes", Unsupported, NotComputed},
		"the judge has no veto":  {func(c *Claim, _ *envtest.Models) { c.Text = "That firm is responsible." }, "Yes", Supported, ""},
		"the blind check has":    {func(_ *Claim, m *envtest.Models) { m.Weights = map[string]float64{"bias": 9} }, "No", Unsupported, NotConfirmed},
		"neither yes nor no":     {func(*Claim, *envtest.Models) {}, "Hmm", Unsupported, NoVerdict},
		"a sum that is too low":  {func(_ *Claim, m *envtest.Models) { m.Weights = map[string]float64{"bias": -1} }, "Yes", Unsupported, Doubted},
		"a small generator's no": {func(_ *Claim, m *envtest.Models) { m.Small = true }, "No", Supported, ""},
		"a small one's yes":      {func(c *Claim, m *envtest.Models) { m.Small, c.Text = true, "That firm is responsible." }, "Yes", Unsupported, NotConfirmed},
		"no judge is no support": {func(_ *Claim, m *envtest.Models) { m.NoJudge = true }, "Yes", Unchecked, NotJudged},
	} {
		claim, m := Claim{Basis: Entailed, Question: "Who cleans the lift?", Answer: "Tolland", Text: "Tolland cleans the lift.", Rests: source.Sentences()}, envtest.Saying(envtest.Lines{Check: c.check})
		c.change(&claim, m)
		if d := decide(t, m, claim); d.Verdict != c.verdict || d.Cause != c.cause {
			t.Errorf("%s: %s, because %s", name, d.Verdict, d.Cause)
		}
	}
}

func TestTheChecksReadOnlyTheEvidenceAsItIsWritten(t *testing.T) {
	const term = "Hire (3 June 2001 – 2 June 2021) is by Tolland."
	p, m := envtest.Passage(term+" Brenna bakes."), envtest.Saying(envtest.Lines{})
	decide(t, m, Claim{Basis: Entailed, Question: "Who signed the hire?", Answer: "Tolland", Text: "A draft sentence.", Rests: p.Sentences()[:1], Read: []*evidence.Passage{p}})
	want := "Source: " + term + "\nQuestion: Who signed the hire?\nAnswer: Tolland\nWords of the question that the source lacks: signed"
	if got := m.Prompts(""); len(got) != 1 || got[0] != want || m.Premises[0] != term || !m.English[0] {
		t.Errorf("the blind check read %q, and the judge %q", got, m.Premises)
	}
}

func TestOtherLanguagesGoToTheMultilingualJudge(t *testing.T) {
	for source, question := range map[string]string{"茶苗来自安溪。": "茶苗来自哪里？", "Die Halden wird im Herbst von Brightwater gewartet und ist nicht laut.": "Who services the Halden?"} {
		m := envtest.Saying(envtest.Lines{})
		if d := decide(t, m, Claim{Basis: Entailed, Question: question, Answer: "x", Text: "x", Rests: envtest.Passage(source).Sentences()}); m.English[0] || d.Fit.English {
			t.Errorf("%s went to the English judge or calibration", source)
		}
	}
}

func TestLacking(t *testing.T) {
	for _, c := range [][3]string{
		{"Who built the shops?", "The shop is cleaned by Tolland.", "built, shops"},
		{"When was it cleaned?", "Cleaning is in May.", "-"},
		{"门店是谁装修的", "门店的保洁由恒岳负责，装有空调。", "装修"},
		{"门店是谁装修的", "Tolland fitted out the shop.", ""},
	} {
		if got := lacking(c[0], c[1]); got != c[2] {
			t.Errorf("%s: %q, want %q", c[0], got, c[2])
		}
	}
}

func TestAStatementFindsItsOwnEvidence(t *testing.T) {
	read := map[bool]*evidence.Passage{
		false: envtest.Passage("The gate is green. The cistern is refilled when it falls below a third. The bolts take 25 Nm."),
		true:  envtest.Passage("果园共有三百五十棵梨树。"),
	}
	for statement, want := range map[string]Verdict{
		"The bolts take 25 Nm.": Supported, "The bolts take 52 Nm.": Contradicted, "The gate is red.": Contradicted, "Frogs sing.": NotFound,
		"The cistern is refilled when it falls below a half.": Contradicted, "The gate was painted by Ann in 1990.": Unsupported,
		"果园共有三百五十棵梨树。": Supported, "果园共有五百棵梨树。": Contradicted,
	} {
		l := envtest.Lines{}
		if strings.Contains(statement, "red.") {
			l.Check = "No"
		}
		d := decide(t, envtest.Saying(l), Claim{Basis: Stated, Text: statement, Read: []*evidence.Passage{read[strings.Contains(statement, "果")]}})
		if d.Verdict != want || want == Supported && (len(d.Rests) != 1 || d.Rests[0].Text() != statement) {
			t.Errorf("%s: %s, because %s, on %q", statement, d.Verdict, d.Reason(), envtest.Quotes(d.Rests))
		}
	}
}

func TestAComputedClaimStandsAsWellAsItsWeakestPart(t *testing.T) {
	part := func(v Verdict, support float64) Decision {
		return Decision{Verdict: v, Support: support, Checks: calibration.Checks{}}
	}
	for want, from := range map[Verdict][]Decision{
		Supported: {part(Supported, 0.9), part(Supported, 0.7)}, Unsupported: {part(Unsupported, 0.7), part(Supported, 0.9)},
		Unchecked: {part(Supported, 0.7), part(Unchecked, 0.9)},
	} {
		if d := decide(t, nil, Claim{Basis: Computed, From: from, Rests: envtest.Passage("x").Sentences()}); d.Verdict != want || d.Support != 0.7 {
			t.Errorf("%s: %+v", want, d)
		}
	}
}
