package answer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/outcome"
	"github.com/gloss/gloss/engine/internal/papers"
	"github.com/gloss/gloss/engine/internal/plan"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/lmtest"
)

type lines = envtest.Lines

var normal = Options{Effort: Normal}

func run(t *testing.T, e env.Env, question string, o Options) outcome.Outcome {
	t.Helper()
	out, err := Ask(t.Context(), e, question, o)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func ask(t *testing.T, files map[string]string, question string, m *envtest.Models) (env.Env, outcome.Outcome) {
	t.Helper()
	e := envtest.On(envtest.Index(t, files), m)
	return e, run(t, e, question, normal)
}

// byWords follows the lines of the first key that the user's turn holds, or else those under "".
func byWords(script map[string]lines) *envtest.Models {
	return envtest.Scripted(func(user, cue string) string {
		for words, l := range script {
			if words != "" && strings.Contains(user, words) {
				return l.At(user, cue)
			}
		}
		return script[""].At(user, cue)
	})
}

const linked = "Who maintains what waters the north greenhouse?"

var linkedLines = lines{Point: []string{"north greenhouse", "services it"}, Answer: "Brightwater maintains what waters the north greenhouse.", Short: "Brightwater."}

func TestAnAnswerRestsOnTheSentencesThatItsNotePointsAt(t *testing.T) {
	m := envtest.Saying(linkedLines)
	e, out := ask(t, envtest.Nursery, linked, m)
	want := []string{"The north greenhouse is watered by the Halden Pump.", "Brightwater services it."}
	if best := out.Best(); best.Verdict != verify.Supported || out.Guess != "Brightwater" || !slices.Equal(envtest.Quotes(best.Rests), want) {
		t.Errorf("%+v cites %q", out, envtest.Quotes(best.Rests))
	}
	if got := envtest.Stages(e); got != "retrieve shortlist plan rerank note answer judge" || len(e.Trace.Rounds) != 1 {
		t.Errorf("%d rounds of %s", len(e.Trace.Rounds), got)
	}
	// The pump's passage shares no word with the question: only the link finds it.
	round := e.Trace.Rounds[0]
	if p := round.Passages[1]; p.Title != "Halden Pump" || p.Verbal != 4 || p.Annotation != "" || !strings.HasSuffix(round.Note, "\n[2] *Brightwater services it.*") {
		t.Errorf("the second passage is %+v, and the note %q", p, round.Note)
	}
}

func TestAnswersThatMustNotStand(t *testing.T) {
	bolts := []string{"bolts"}
	for cause, l := range map[verify.Cause][]lines{
		verify.NotInSource: {
			{Point: bolts, Answer: "Its bolts take 52 Nm.", Short: "52 Nm"}, {Point: bolts, Answer: "Its bolts take 25 Nm.", Short: "52 Nm"},
			{Answer: "Brightwater Plumbing maintains it.", Short: "Brightwater Plumbing"},
		},
		verify.NotConfirmed:  {{Point: linkedLines.Point, Answer: "Brightwater services it.", Short: "Brightwater", Check: "No"}},
		verify.NoVerdict:     {{Point: linkedLines.Point, Answer: "Brightwater services it.", Short: "Brightwater", Check: "<think>"}},
		verify.OtherQuestion: {{Nothing: true, Answer: "Acme mends it.", Short: "Acme", Check: "No"}},
	} {
		for _, l := range l {
			if _, out := ask(t, envtest.Nursery, linked, envtest.Saying(l)); out.Best().Stands() || out.Best().Cause != cause || out.Guess == "" {
				t.Errorf("%s: %+v", l.Answer, out)
			}
		}
	}
}

func TestNoneIsAnAnswerAndNoIsNotAnAddress(t *testing.T) {
	files := map[string]string{"a.md": "| Hall | Deposit |\n|---|---|\n| Large | £90 |\n| Small | None |", "b.md": "No. 8 Kiln Road is the depot."}
	for _, c := range []struct{ question, point, answer, short string }{
		{"deposit for the small hall", "Small", "The small hall's deposit is None.", "None"},
		{"where is the depot", "depot", "No. 8 Kiln Road is the depot.", "No. 8 Kiln Road"},
	} {
		_, out := ask(t, files, c.question, envtest.Saying(lines{Point: []string{c.point}, Answer: c.answer, Short: c.short}))
		if best := out.Best(); best.Verdict != verify.Supported || out.Guess != c.short || best.Basis != verify.Entailed || !strings.Contains(best.Rests[0].Text(), c.short) {
			t.Errorf("%s: %+v", c.question, out)
		}
	}
}

func TestTheSecondHopIsAskedWithTheFirstOnesAnswer(t *testing.T) {
	const question = "Town of the Halden Pump's servicer?"
	m := byWords(map[string]lines{
		"Question: Who services":    {Point: []string{"services it"}, Answer: "Brightwater services it.", Short: "Brightwater"},
		"Question: Where does Brig": {Point: []string{"Ludlow"}, Answer: "Brightwater trades from Ludlow.", Short: "Ludlow"},
		"":                          {First: "Who services the Halden Pump?", Then: "Where does Brightwater trade from?"},
	})
	e, out := ask(t, envtest.Nursery, question, m)
	best, checks := out.Best(), m.Prompts("")
	if len(e.Trace.Rounds) != 3 || best.Verdict != verify.Supported || !slices.Equal(envtest.Quotes(best.Rests), []string{"Brightwater services it.", "Brightwater trades from Ludlow."}) {
		t.Fatalf("%d rounds, %+v", len(e.Trace.Rounds), out)
	}
	if last := checks[len(checks)-1]; !strings.Contains(last, question) || !strings.Contains(last, "Answer: Ludlow") {
		t.Errorf("the gate was asked %q", last)
	}

	// A second hop that leaves out the first one's answer is not asked.
	m = byWords(map[string]lines{
		"Question: Who services": {Point: []string{"services it"}, Answer: "Brightwater services it.", Short: "Brightwater"},
		"":                       {First: "Who services the Halden Pump?", Then: "Where does Acme trade from?"},
	})
	if e, out = ask(t, envtest.Nursery, question, m); len(e.Trace.Rounds) != 2 || out.Best().Verdict != verify.NotFound {
		t.Errorf("%d rounds, %+v", len(e.Trace.Rounds), out)
	}
}

func TestASecondModelReranksEachPassageAlone(t *testing.T) {
	m := envtest.Saying(linkedLines)
	m.Reranker = &lmtest.Model{Script: func(user, _ string) string {
		if strings.Contains(user, "tunnels") {
			return "1"
		}
		return "5"
	}}
	files := map[string]string{"shed.md": "# Shed\n\nThe shed is north of what is watered in the greenhouse."}
	for name, content := range envtest.Nursery {
		files[name] = content
	}
	e, out := ask(t, files, "Who maintains what is watered in the north greenhouse?", m)
	if read := m.Prompts("Note:")[0]; !out.Best().Stands() || len(e.Trace.Rounds[0].Passages) != 4 || strings.Contains(read, "tunnels") {
		t.Fatalf("%+v from %q", out, read)
	}
	for _, r := range m.Reranker.Batches[0] {
		if user := r.Prompt[r.Fixed].Text; strings.Count(user, "Passage:") != 1 || !strings.HasPrefix(user, "Question:") {
			t.Errorf("the reranker read %q", user)
		}
	}
}

func TestStagesCanBeLeftOut(t *testing.T) {
	view := envtest.Index(t, envtest.Nursery)
	ran := func(o Options, without ...string) string {
		e := envtest.On(view, envtest.Saying(lines{Answer: "Its bolts are gold.", Short: "gold", Check: "No"}))
		e.Without = without
		run(t, e, "What do the bolts take?", o)
		return envtest.Stages(e)
	}
	for _, stage := range []string{trace.Rerank, trace.Note, trace.Judge, trace.Rewrite} {
		if with, without := ran(normal), ran(normal, stage); !strings.Contains(with, stage) || strings.Contains(without, stage) || !strings.Contains(without, trace.Answer) {
			t.Errorf("%s: %s, and without it %s", stage, with, without)
		}
	}
	if got := ran(Options{Effort: Fast}); got != "retrieve shortlist plan note answer judge" {
		t.Errorf("fast: %s", got)
	}
}

func TestOnlyAnnotationsThatPassTheGateAreKept(t *testing.T) {
	view := envtest.Index(t, envtest.Nursery)
	for annotation, want := range map[string]string{"Its bolts take 25 Nm.": "Its bolts take 25 Nm.", "Its bolts take 90 Nm.": "", "Cold stores have doors.": ""} {
		e := envtest.On(view, envtest.Saying(lines{Point: []string{"bolts"}, Answer: "Its bolts take 25 Nm.", Short: "25 Nm", Annotation: annotation}))
		if run(t, e, "What do its bolts take?", Options{Effort: Normal, Annotate: true}); e.Trace.Rounds[0].Passages[0].Annotation != want {
			t.Errorf("%q became %q", annotation, e.Trace.Rounds[0].Passages[0].Annotation)
		}
	}
}

func TestWholeLowRankedPassagesGoWhenTheContextIsFull(t *testing.T) {
	filler := strings.Repeat("and so forth ", 50)
	view := envtest.Index(t, map[string]string{"a.txt": "valve pressure limit " + filler, "b.txt": "valve pressure " + filler, "c.txt": "valve " + filler})
	m := envtest.Saying(lines{})
	m.Generator.Context = 1 << 20
	bare, _ := envtest.On(view, m).Request(env.Call{Prompt: "noted", Cue: "note"})
	room, _ := m.Generator.Room(bare.Prompt)
	instructions := 1<<20 - room

	m.Generator.Context = instructions + 650
	e, notices := envtest.On(view, m), ""
	e.Trace.Emit = func(event trace.Event) { notices += event.Notice }
	run(t, e, "valve pressure limit?", Options{Effort: Fast})
	read, round := m.Prompts("Note:")[0], e.Trace.Rounds[0]
	if round.Dropped != 1 || round.Others[0].Title != "c" || strings.Count(read, "forth") != 100 || !strings.HasSuffix(read, "valve pressure limit?") || !strings.Contains(notices, "1 of 3 passages") {
		t.Errorf("%d dropped, with %q; the generator read %q", round.Dropped, notices, read)
	}
	m.Generator.Context = instructions + 50
	if _, err := Ask(t.Context(), envtest.On(view, m), "valve pressure limit?", normal); !errors.Is(err, lm.ErrTooLong) {
		t.Errorf("with no room at all: %v", err)
	}
}

func TestASlowOrUntimedModelScoresNothingWithinABudget(t *testing.T) {
	view := envtest.Index(t, envtest.Nursery)
	for perToken, scores := range map[time.Duration]bool{time.Millisecond: true, 20 * time.Second: false, 0: false} {
		m := envtest.Saying(linkedLines)
		m.Generator.Pace = lm.Speed{Read: perToken, Step: perToken}
		e := envtest.On(view, m)
		e.Trace.Deadline = time.Now().Add(time.Hour)
		if run(t, e, linked, normal); strings.Contains(envtest.Stages(e), trace.Rerank) != scores {
			t.Errorf("at %v a token: %s", perToken, envtest.Stages(e))
		}
	}
}

func TestTheDeadlineLeavesTheLikeliestPassages(t *testing.T) {
	e, _ := ask(t, envtest.Nursery, linked, envtest.Saying(linkedLines))
	e.Trace.Deadline = time.Now()
	out, err := InTime(t.Context(), e.Trace, func(ctx context.Context) (outcome.Outcome, error) { return outcome.Outcome{}, ctx.Err() })
	if err != nil || !out.Late || len(out.Decisions) > 0 || !strings.Contains(out.Asides[0].Text(), "north greenhouse") {
		t.Errorf("%+v, %v", out, err)
	}
}

func TestDeepSearchesAgainAndVotesAmongSupportedAnswers(t *testing.T) {
	answers := 0
	m := envtest.Scripted(func(user, cue string) string {
		l := lines{First: "Ludlow", Point: []string{"Ludlow"}, Answer: "Brightwater trades from Ludlow.", Short: "Brightwater"}
		if !strings.Contains(user, "Ludlow") {
			l.Answer = ""
		} else if strings.HasSuffix(cue, "Answer:") {
			if answers++; answers <= 3 {
				l.Answer = "It has 40 pumps."
			}
		}
		return l.At(user, cue)
	})
	e := envtest.On(envtest.Index(t, map[string]string{"water.md": envtest.Nursery["water.md"], "firms.md": envtest.Nursery["firms.md"]}), m)
	out := run(t, e, "Who maintains what is watered in the north greenhouse?", Options{Effort: Deep, Scaling: papers.Scalings["guided"]})
	if out.Guess != "Brightwater" || out.Best().Verdict != verify.Supported || fmt.Sprint(out.Votes) != "map[brightwater:2]" || out.Kind != plan.Fact {
		t.Errorf("%+v", out)
	}
	if rounds := e.Trace.Rounds; len(rounds) != 2 || e.Trace.RerankerCalls != 2 || !strings.Contains(rounds[1].Note, "Ludlow") {
		t.Errorf("%d rounds, %d reranker calls", len(rounds), e.Trace.RerankerCalls)
	}
	seeds := map[uint32]bool{}
	for _, r := range slices.Concat(m.Generator.Batches...) {
		if r.Temperature > 0 && strings.HasSuffix(r.Prompt[len(r.Prompt)-1].Text, "Note: [") {
			seeds[r.Seed] = true
		}
	}
	if len(seeds) != 8 {
		t.Errorf("%d notes were sampled apart, want four in each round", len(seeds))
	}
}
