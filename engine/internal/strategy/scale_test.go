package strategy

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gloss/gloss/engine/internal/step"
	"github.com/gloss/gloss/engine/internal/verify"
	"github.com/gloss/gloss/internal/lmtest"
)

// play runs a scaling on a script: for each path of queries, what its samples do in turn,
// the last one over again. "=x" answers x, and a query ends with its score. It returns the
// samples that each path got, and the searches.
func play(t *testing.T, s scaling, seed uint32, script map[string]string) (outcome step.Outcome, samples map[string]int, searched []string) {
	var mu sync.Mutex
	samples = map[string]int{}
	run := &step.Run{Meter: &step.Meter{}, Emit: func(step.Event) {}, Seed: seed}
	outcome, err := s.run(t.Context(), run, func(_ context.Context, _ *step.Run, b branch) (move, error) {
		path := ""
		for _, m := range b {
			path += "/" + m.query
		}
		mu.Lock()
		defer mu.Unlock()
		options := strings.Fields(script[path] + " " + script["*"])
		next := options[min(samples[path], len(options)-1)]
		samples[path]++
		if answer, final := strings.CutPrefix(next, "="); final {
			return move{final: true, outcome: step.Unchecked(answer, answer)}, nil
		}
		return move{query: next}, nil
	}, func(_ context.Context, _ *step.Run, query string) (*step.Round, error) {
		searched = append(searched, query)
		return &step.Round{Passages: []*step.Passage{{Kept: true, Verbal: float64(query[1] - '0')}}}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(searched)
	return outcome, samples, searched
}

func TestTheBudgetIsSplitAndAnAnswerUsesAUnitForGood(t *testing.T) {
	// Five samples give two queries. The better gets three of five, and after three answers
	// the one branch that is left gets the other two.
	outcome, samples, searched := play(t, scalings["merged"], 0, map[string]string{
		"": "a4 b5 a4", "/a4": "=x =The-X", "/b5": "=y c5", "/b5/c5": "=y",
	})
	if got := fmt.Sprint(samples, searched, outcome.Votes); got != "map[:5 /a4:2 /b5:3 /b5/c5:2] [a4 b5 c5] map[thex:1 x:1 y:3]" || outcome.Guess != "y" {
		t.Errorf("%s: %s", outcome.Guess, got)
	}
}

func TestIdenticalQueriesAreSearchedOnceUnlessItIsAPlainVote(t *testing.T) {
	script := map[string]string{"": "a5 b5", "/a5": "c5", "/b5": "c5", "/a5/c5": "=x", "/b5/c5": "=x"}
	for name, want := range map[string]int{"guided": 3, "merged": 3, "vote": 10} {
		if outcome, _, searched := play(t, scalings[name], 0, script); len(searched) != want || outcome.Votes["x"] != 5 {
			t.Errorf("%s: %v, %v", name, searched, outcome.Votes)
		}
	}
}

func TestSurvivalFollowsTheScoreAmongOneParentsQueries(t *testing.T) {
	const runs = 2000
	survived := map[string]float64{}
	for seed := range uint32(runs) {
		// d2 is weak, but the best that its parent has.
		_, samples, _ := play(t, scalings["guided"], seed, map[string]string{
			"": "a5 e5 b4 c1", "/a5": "d2", "/e5": "f5", "/b4": "=x", "/c1": "=x", "/a5/d2": "=x", "/e5/f5": "=x",
		})
		for path := range samples {
			survived[path] += 1.0 / runs
		}
	}
	for path, want := range map[string]float64{"/a5": 1, "/a5/d2": 1, "/b4": math.Pow(0.8, 7.5), "/c1": 0} {
		if math.Abs(survived[path]-want) > 0.03 {
			t.Errorf("%s survived %.3f of the time, want %.3f", path, survived[path], want)
		}
	}
}

func TestEmptyAnswersDoNotVoteAndSearchingEnds(t *testing.T) {
	if outcome, _, _ := play(t, scalings["guided"], 0, map[string]string{"": "=x ="}); outcome.Guess != "x" {
		t.Errorf("%+v", outcome)
	}
	if outcome, samples, searched := play(t, single, 0, map[string]string{"*": "a5"}); outcome.Guess != "" || len(samples) != 5 || len(searched) != 4 {
		t.Errorf("%+v, %v, %v", outcome, samples, searched)
	}
}

func TestDeepSearchesAgainAndVotesAmongSupportedAnswers(t *testing.T) {
	const question = "Who maintains what is watered in the north greenhouse?"
	answers := 0
	m := &scripted{generator: &lmtest.Model{Script: func(user, cue string) string {
		if !strings.Contains(user, "Ludlow") {
			return lines{note: "[1] -unknown-", answer: "unknown", search: "Ludlow"}.at(user, cue)
		}
		if strings.HasSuffix(cue, "Answer:") {
			if answers++; answers <= 3 {
				return "Ludlow council has gold pumps."
			}
		}
		l := lines{note: "[1] *Brightwater trades from Ludlow.*", answer: "Brightwater trades from Ludlow.", short: "Brightwater"}
		if strings.Contains(user, "council") {
			l.short = "council"
		}
		return l.at(user, cue)
	}}}
	files := map[string]string{"water.md": documents["water.md"], "firms.md": documents["firms.md"]}
	run, outcome := ask(t, byKind(deep(scalings["guided"])), files, question, m)
	if outcome.Guess != "Brightwater" || outcome.Best().Verdict != verify.Supported || fmt.Sprint(outcome.Votes) != "map[brightwater:2]" {
		t.Errorf("%+v", outcome)
	}
	if len(run.Rounds) != 2 || run.Meter.RerankerCalls != 2 || !strings.Contains(run.Rounds[1].Note, "Ludlow") {
		t.Errorf("%d rounds, %d reranker calls", len(run.Rounds), run.Meter.RerankerCalls)
	}
	seeds := map[uint32]bool{}
	for _, batch := range m.generator.Batches {
		if len(batch) > 0 && batch[0].Temperature > 0 && strings.HasSuffix(batch[0].Prompt[len(batch[0].Prompt)-1].Text, "Notes:\n[") {
			seeds[batch[0].Seed] = true
		}
	}
	if len(seeds) != 8 {
		t.Errorf("%d notes were sampled apart, want four in each round", len(seeds))
	}
}
