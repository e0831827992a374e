package strategy

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gloss/gloss/engine/internal/calibration"
	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/lmtest"
	"github.com/gloss/gloss/models"
)

var atFast, atNormal = byKind(fastEffort), byKind(normalEffort)

// scripted has a scripted generator, and small models that count shared words.
type scripted struct {
	generator, reranker *lmtest.Model
	fit                 calibration.Fit
	english             []bool // of each call to the judge
	mu                  sync.Mutex
}

func (s *scripted) Calibration(bool) (calibration.Fit, error) { return s.fit, nil }

func (s *scripted) OneModel() bool { return s.reranker == nil }

func (s *scripted) Language(_ context.Context, role models.Role) (lm.Model, error) {
	if role == models.Reranker && s.reranker != nil {
		return s.reranker, nil
	}
	return s.generator, nil
}

func (s *scripted) Score(_ context.Context, _ bool, pairs []models.Pair) (scores []float32, _ error) {
	for _, p := range pairs {
		scores = append(scores, float32(6*verify.Overlap(p.A, p.B)))
	}
	return scores, nil
}

// Judge is blind to numbers, as real judges nearly are, and as quick to see a contradiction.
func (s *scripted) Judge(_ context.Context, english bool, pairs []models.Pair) (results []models.Entailment, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.english = append(s.english, english)
	for _, p := range pairs {
		words := strings.Map(func(r rune) rune {
			if r >= '0' && r <= '9' {
				return -1
			}
			return r
		}, p.B)
		if verify.Overlap(words, p.A) == 1 {
			results = append(results, models.Entailment{Entail: 0.98})
		} else if verify.Overlap(words, p.A) > 0.5 {
			results = append(results, models.Entailment{Contradict: 1})
		} else {
			results = append(results, models.Entailment{Neutral: 1})
		}
	}
	return results, nil
}

// lines is what the generator writes at each cue.
type lines struct{ note, answer, short, search, check string }

func (l lines) at(_, cue string) string {
	for _, c := range [][2]string{
		{"score ", "4"}, {"Score ", "4"}, {"Notes:\n[", strings.TrimPrefix(l.note, "[")}, {"Short answer:", l.short}, {"Words:", l.short}, {"摘出：", l.short}, {"Answer:", l.answer}, {"Search:", l.search},
		{"score 4:", "bears on it."},
	} {
		if strings.HasSuffix(cue, c[0]) {
			return c[1]
		}
	}
	if l.check != "" {
		return l.check
	}
	return "Yes"
}

var documents = map[string]string{
	"water.md":  "# Watering\n\nThe north greenhouse is watered by the Halden Pump.",
	"pump.md":   "# Halden Pump\n\nBrightwater services it. Its bolts take 25 Nm.",
	"firms.md":  "# Firms\n\nBrightwater trades from Ludlow.",
	"tunnel.md": "# Tunnels\n\nThe south tunnels are watered by drip lines.",
	"tea.md":    "# 茶苗\n\n茶苗来自安溪。",
}

func newRun(t *testing.T, files map[string]string, question string, m *scripted) (*step.Run, *[]step.Event) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	x, err := index.Open(t.TempDir(), index.Options{})
	if err == nil {
		t.Cleanup(func() { x.Close() })
		_, err = x.Add(t.Context(), index.AddRequest{Paths: []string{dir}})
	}
	if err != nil {
		t.Fatal(err)
	}
	var events []step.Event
	return &step.Run{Question: question, View: x.View(index.Scope{}), Models: m, Meter: &step.Meter{}, Emit: func(e step.Event) { events = append(events, e) }}, &events
}

func ask(t *testing.T, s Strategy, files map[string]string, question string, m *scripted) (*step.Run, step.Outcome) {
	t.Helper()
	run, _ := newRun(t, files, question, m)
	outcome, err := s(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	return run, outcome
}

func one(l lines) *scripted { return &scripted{generator: &lmtest.Model{Script: l.at}} }

func quotes(s step.Sentence) (all []string) {
	for _, c := range s.Citations {
		all = append(all, c.Passage.Text[c.Start:c.End])
	}
	return all
}

func stages(run *step.Run) string {
	var names []string
	for _, s := range run.Meter.Stages {
		names = append(names, s.Name)
	}
	return strings.Join(names, " ")
}

const twoHops = "Who maintains what waters the north greenhouse?"

var twoHopLines = lines{
	note:   "[1] *The north greenhouse is watered by the Halden Pump.*\n[2] *Brightwater services the Halden Pump.*\n[3] -It may be a drip-fed one.-",
	answer: "Brightwater maintains what waters the north greenhouse.", short: "Brightwater.",
}

func TestATwoHopAnswerStandsOnItsFacts(t *testing.T) {
	m := one(twoHopLines)
	run, outcome := ask(t, atNormal, documents, twoHops, m)
	want := []string{"The north greenhouse is watered by the Halden Pump.", "Brightwater services it."}
	if best := outcome.Best(); best.Verdict != verify.Supported || outcome.Guess != "Brightwater" || !slices.Equal(quotes(best), want) {
		t.Errorf("%+v cites %q", outcome, quotes(best))
	}
	if got := stages(run); got != "retrieve shortlist rerank note answer judge" || len(run.Rounds) != 1 {
		t.Errorf("%d rounds of %s", len(run.Rounds), got)
	}
	// The pump's passage shares no word with the question: only the link finds it.
	if p := run.Rounds[0].Passages[1]; p.Title != "Halden Pump" || p.Verbal != 4 || p.Annotation != "bears on it." {
		t.Errorf("the second passage is %+v", p)
	}
	if scores, written := len(m.generator.Batches[0]), len(m.generator.Batches[1]); scores != len(run.Rounds[0].Passages) || written < 3 {
		t.Errorf("a batch of %d scores, then one of %d for the note and annotations", scores, written)
	}
}

func TestAnswersThatMustNotStand(t *testing.T) {
	with := func(change func(*lines)) lines {
		l := twoHopLines
		change(&l)
		return l
	}
	for name, l := range map[string]lines{
		"a fact that only the note holds": with(func(l *lines) { l.note = strings.Replace(l.note, "Brightwater services", "Brightwater insures", 1) }),
		"an answer from memory":           with(func(l *lines) { l.answer, l.short = "Acme maintains it.", "Acme" }),
		"an addition to the facts":        with(func(l *lines) { l.answer = "Brightwater, a bankrupt Belgian firm, maintains it." }),
		"a wrong number":                  {note: "[1] *Its bolts take 52 Nm.*", answer: "Its bolts take 52 Nm.", short: "52 Nm"},
		"a wrong short answer":            {note: "[1] *Its bolts take 25 Nm.*", answer: "Its bolts take 25 Nm.", short: "52 Nm"},
		"the generator's own doubt":       with(func(l *lines) { l.check = "No" }),
	} {
		if _, outcome := ask(t, atNormal, documents, twoHops, one(l)); outcome.Best().Verdict == verify.Supported || outcome.Guess == "" {
			t.Errorf("%s: %+v", name, outcome)
		}
	}
}

func TestASecondRoundLooksForWhatIsMissing(t *testing.T) {
	first := lines{note: "[1] *Brightwater services the Halden Pump.*", answer: "unknown", search: "Brightwater trades from"}
	second := lines{note: "[3] *Brightwater trades from Ludlow.*", answer: "Brightwater trades from Ludlow.", short: "Ludlow"}
	m := &scripted{generator: &lmtest.Model{Script: func(user, cue string) string {
		if strings.Contains(user, "Ludlow") {
			return second.at(user, cue)
		}
		return first.at(user, cue)
	}}}
	run, outcome := ask(t, atNormal, documents, "Town of Halden Pump servicer?", m)
	if len(run.Rounds) != 2 || run.Rounds[1].Query != first.search || outcome.Guess != "Ludlow" || outcome.Best().Verdict != verify.Supported {
		t.Fatalf("%d rounds, %+v", len(run.Rounds), outcome)
	}
	if got, want := run.Meter.RerankerCalls, len(run.Rounds[0].Passages)+len(run.Rounds[1].Passages); got != want {
		t.Errorf("%d passages were scored, want each of %d once", got, want)
	}
}

func TestNothingIsFoundWhenRoundsRunOut(t *testing.T) {
	run, outcome := ask(t, atNormal, documents, "Who insures the north greenhouse?", one(lines{answer: "unknown", search: "insurer"}))
	if outcome.Best().Verdict != verify.NotFound || outcome.Guess != "" || len(run.Rounds[0].Passages) == 0 {
		t.Errorf("%+v", outcome)
	}
}

func TestASecondModelReranksPointwise(t *testing.T) {
	m := one(twoHopLines)
	m.reranker = &lmtest.Model{Script: func(user, cue string) string {
		switch {
		case cue != "Score ":
			return "is a link in the chain."
		case strings.Contains(user, "tunnels"):
			return "1"
		}
		return "5"
	}}
	run, outcome := ask(t, atNormal, documents, "Who maintains what is watered in the north greenhouse?", m)
	if outcome.Best().Verdict != verify.Supported || len(run.Rounds[0].Passages) != 3 {
		t.Fatalf("%+v from %d passages", outcome, len(run.Rounds[0].Passages))
	}
	for _, r := range m.reranker.Batches[0] {
		if user := r.Prompt[r.Fixed].Text; strings.Count(user, "Passage:") != 1 || !strings.HasPrefix(user, "Question:") {
			t.Errorf("the reranker read %q", user)
		}
	}
	note := m.generator.Batches[0][0]
	if read := note.Prompt[note.Fixed].Text + note.Prompt[note.Fixed+1].Text; strings.Contains(read, "tunnels") || !strings.Contains(read, "is a link in the chain.") {
		t.Errorf("the generator read %q", read)
	}
}

func TestFastAndNaiveLeaveStepsOut(t *testing.T) {
	l := lines{answer: "Its bolts take 25 Nm.", short: "25 Nm"}
	run, outcome := ask(t, atFast, documents, "What do the bolts take?", one(l))
	if stages(run) != "retrieve shortlist answer judge" || outcome.Best().Verdict != verify.Supported {
		t.Errorf("fast: %s, %+v", stages(run), outcome)
	}
	m := one(l)
	run, outcome = ask(t, naive, documents, "What do the bolts take?", m)
	if stages(run) != "retrieve answer" || outcome.Best().Verdict != verify.Unchecked || len(m.generator.Batches) != 1 {
		t.Errorf("naive: %s, %+v", stages(run), outcome)
	}
}

func TestEachSentenceHasItsOwnVerdict(t *testing.T) {
	_, outcome := ask(t, atFast, documents, "What of the bolts?", one(lines{answer: "They are gold. Its bolts take 25 Nm.", short: "25 Nm"}))
	if s := outcome.Sentences; len(s) != 2 || s[0].Verdict == verify.Supported || s[1].Verdict != verify.Supported {
		t.Errorf("%+v", outcome)
	}
}

func TestChineseGoesToTheMultilingualJudge(t *testing.T) {
	m := one(lines{answer: "茶苗来自安溪。", short: "安溪"})
	if _, outcome := ask(t, atFast, documents, "茶苗来自哪里？", m); outcome.Best().Verdict != verify.Supported || !slices.Equal(m.english, []bool{false}) {
		t.Errorf("%+v, English: %v", outcome, m.english)
	}
}

func TestWholeLowRankedPassagesGoWhenTheContextIsFull(t *testing.T) {
	filler := strings.Repeat("and so forth ", 30)
	files := map[string]string{"a.txt": "valve pressure limit " + filler, "b.txt": "valve pressure " + filler, "c.txt": "valve " + filler}
	m := one(lines{answer: "unknown"})
	m.generator.Context = 1 << 20
	bare, _ := new(prompt.Set).Request(step.Direct, "check", prompt.Data{})
	room, _ := m.generator.Room(bare.Prompt)
	instructions := m.generator.Context - room

	m.generator.Context = instructions + 500
	run, events := newRun(t, files, "valve pressure limit?", m)
	if _, err := atFast(t.Context(), run); err != nil {
		t.Fatal(err)
	}
	r := m.generator.Batches[0][0]
	read, round := r.Prompt[r.Fixed].Text, run.Rounds[0]
	if round.Dropped != 1 || round.Others[0].Title != "c" || strings.Count(read, "forth") != 60 || !strings.HasSuffix(read, "valve pressure limit?") {
		t.Errorf("%d dropped; the generator read %q", round.Dropped, read)
	}
	if !slices.ContainsFunc(*events, func(e step.Event) bool { return strings.Contains(e.Notice, "1 of 3 passages") }) {
		t.Error("the drop was not reported")
	}

	m.generator.Context = instructions + 50
	run, _ = newRun(t, files, "valve pressure limit?", m)
	if _, err := atFast(t.Context(), run); !errors.Is(err, lm.ErrTooLong) {
		t.Errorf("with no room at all: %v", err)
	}
}

func TestPruningSparesStepsWarningsAndExceptions(t *testing.T) {
	const opening = "The kit is sold here. The seal lasts long. A seal is cheap. The box is blue. "
	for text, want := range map[string]string{
		opening + "The lid is red.": "The kit is sold here. The seal lasts long. A seal is cheap.",
		opening + "Warning: isolate the power. Rent is due, except as in 9.2.": "The kit is sold here. The seal lasts long. A seal is cheap. Warning: isolate the power. Rent is due, except as in 9.2.",
		opening + "\n\n1. Undo the bolts.\n2. Lift the cover.":                 "",
		opening + "First undo the bolts. Lift the cover.":                      "",
		opening + "Undo the bolts. Lift the cover. Pull the ring off.":         "",
	} {
		run, _ := ask(t, atFast, map[string]string{"kit.md": text}, "seal", one(lines{answer: "unknown"}))
		if want == "" {
			want = text
		}
		if got := run.Rounds[0].Passages[0].Shown; got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestTheBestChinesePassageIsNotPruned(t *testing.T) {
	const best = "seal price 在此。它很耐用。它很便宜。盒子是蓝色的。盖子是红色的。"
	files := map[string]string{"a.md": best, "b.md": "套件在此出售。seal 很耐用。seal 很便宜。盒子是蓝色的。切勿带电操作。"}
	run, _ := ask(t, atFast, files, "seal price", one(lines{answer: "unknown"}))
	if read := run.Rounds[0].Passages; read[0].Shown != best || read[1].Shown != "套件在此出售。 seal 很耐用。 seal 很便宜。 切勿带电操作。" {
		t.Errorf("read %q and %q", read[0].Shown, read[1].Shown)
	}
}
