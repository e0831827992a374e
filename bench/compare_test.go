package bench

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
)

// writeRun writes a finished run, whose questions have these F1s.
func writeRun(t *testing.T, dir string, s Settings, f1s ...float64) {
	log, err := openLog(dir, "", s)
	if err != nil {
		t.Fatal(err)
	}
	defer log.close()
	for i, f1 := range f1s {
		if s.Shard.holds(i) {
			a := &engine.Answer{Guess: "<script>", Support: new(1 / float64(i+1)), Cost: engine.Cost{FLOPs: new(2e12)}}
			log.add(Result{ID: fmt.Sprint(i), Place: i + 1, Question: "Who?", F1: &f1, Answer: a})
		}
	}
	log.finish(&Summary{})
}

func TestCompareMergesShardsAndPairsQuestions(t *testing.T) {
	dir := t.TempDir()
	writeRun(t, dir+"/whole", Settings{}, 0, 0.5, 0, 0.5, 1)
	for i := range 2 {
		writeRun(t, fmt.Sprint(dir, "/split/", i), Settings{Strategy: "naive", Index: fmt.Sprint(i), Shard: Shard{i, 2}}, 0.25, 0.75, 0.25, 0.75)
	}
	writeRun(t, dir+"/lone", Settings{Seed: 1, Strategy: "naive", Shard: Shard{1, 2}}, 1, 1)
	c, err := Compare([]string{dir + "/whole", dir + "/split", dir + "/lone"})
	if err != nil || len(c.Runs) != 3 {
		t.Fatalf("%+v, %v", c, err)
	}
	// Each question gains the same, so the difference is certain though the mean is not.
	if mean, difference := Measures[0].Cells(c.Runs[1]); c.Runs[1].Name != "split" || c.Runs[1].Paired != 4 || mean != "0.50 ± 0.46" || difference != "+0.25 ± 0.00" {
		t.Errorf("%+v: %s, %s", c.Runs[1], mean, difference)
	}
	if got := fmt.Sprint(c.coveragePlot().Series[1].Points[:2]); got != "[{0.25 0 0} {0.5 0.5 0}]" {
		t.Errorf("precision against coverage starts %s", got)
	}
	var page strings.Builder
	if err := c.WriteHTML(&page); err != nil || strings.Contains(page.String(), "<script") || strings.Count(page.String(), "<svg") != 2 || !strings.Contains(page.String(), "lone: it has only 1 of its 2 shards") {
		t.Errorf("%v\n%s", err, &page)
	}
	if _, err := Compare([]string{filepath.Join(dir, "none")}); err == nil || !strings.Contains(err.Error(), "gloss eval -o") {
		t.Error(err)
	}
}

func TestMarginIsStudents(t *testing.T) {
	for n, want := range map[int]float64{2: 12.706, 4: 3.182, 10: 2.262, 100: 1.984} {
		var s sample
		for i := range n {
			s.count(i%2 == 0)
		}
		if got := *s.margin() / (0.5 / math.Sqrt(float64(n-1))); math.Abs(got/want-1) > 0.01 {
			t.Errorf("%d values: t is %v", n, got)
		}
	}
}
