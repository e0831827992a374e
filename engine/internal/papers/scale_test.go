package papers

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/envtest"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/outcome"
)

// play runs a scaling on a script: for each path of queries, what its samples do in turn,
// the last one over again. "=x" answers x, and a query ends with its score. It returns the
// samples that each path got, and the searches.
func play(t *testing.T, s Scaling, seed uint32, script map[string]string) (out outcome.Outcome, samples map[string]int, searched []string) {
	var mu sync.Mutex
	samples = map[string]int{}
	e := envtest.On(nil, nil)
	e.Seed = seed
	out, err := s.Run(t.Context(), e, func(_ context.Context, _ env.Env, b Branch) (Move, error) {
		path := ""
		for _, m := range b {
			path += "/" + m.Query
		}
		mu.Lock()
		defer mu.Unlock()
		options := strings.Fields(script[path] + " " + script["*"])
		next := options[min(samples[path], len(options)-1)]
		samples[path]++
		if answer, final := strings.CutPrefix(next, "="); final {
			return Move{Final: true, Outcome: outcome.Unchecked(answer)}, nil
		}
		return Move{Query: next}, nil
	}, func(_ context.Context, _ env.Env, query string) (*evidence.Round, error) {
		searched = append(searched, query)
		return &evidence.Round{Passages: []*evidence.Passage{{Kept: true, Verbal: float64(query[1] - '0')}}}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(searched)
	return out, samples, searched
}

func TestTheBudgetIsSplitAndAnAnswerUsesAUnitForGood(t *testing.T) {
	// Five samples give two queries. The better gets three of five, and after three answers
	// the one branch that is left gets the other two.
	out, samples, searched := play(t, Scalings["merged"], 0, map[string]string{
		"": "a4 b5 a4", "/a4": "=x =The-X", "/b5": "=y c5", "/b5/c5": "=y",
	})
	if got := fmt.Sprint(samples, searched, out.Votes); got != "map[:5 /a4:2 /b5:3 /b5/c5:2] [a4 b5 c5] map[thex:1 x:1 y:3]" || out.Guess != "y" {
		t.Errorf("%s: %s", out.Guess, got)
	}
}

func TestIdenticalQueriesAreSearchedOnceUnlessItIsAPlainVote(t *testing.T) {
	script := map[string]string{"": "a5 b5", "/a5": "c5", "/b5": "c5", "/a5/c5": "=x", "/b5/c5": "=x"}
	for name, want := range map[string]int{"guided": 3, "merged": 3, "vote": 10} {
		if out, _, searched := play(t, Scalings[name], 0, script); len(searched) != want || out.Votes["x"] != 5 {
			t.Errorf("%s: %v, %v", name, searched, out.Votes)
		}
	}
}

func TestSurvivalFollowsTheScoreAmongOneParentsQueries(t *testing.T) {
	const runs = 2000
	survived := map[string]float64{}
	for seed := range uint32(runs) {
		// d2 is weak, but the best that its parent has.
		_, samples, _ := play(t, Scalings["guided"], seed, map[string]string{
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
	if out, _, _ := play(t, Scalings["guided"], 0, map[string]string{"": "=x ="}); out.Guess != "x" {
		t.Errorf("%+v", out)
	}
	if out, samples, searched := play(t, Single, 0, map[string]string{"*": "a5"}); out.Guess != "" || len(samples) != 5 || len(searched) != 4 {
		t.Errorf("%+v, %v, %v", out, samples, searched)
	}
}
