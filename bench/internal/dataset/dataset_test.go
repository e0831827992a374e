package dataset

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	for _, c := range []struct {
		guess, answers string
		em, f1         float64
	}{
		{"The U.S. Navy!", "us navy", 1, 1},
		{"red red wine", "beer|red wine list", 0, 2.0 / 3},
		{"yes it is", "yes", 0, 0},
		{"no", "no way", 0, 0},
		{"1990–91", "199091", 0, 0}, // only ASCII punctuation goes
		{"铁观音茶。", "铁观音", 0, 6.0 / 7},
		{"", "the", 0, 0},
	} {
		if em, f1 := Score(c.guess, strings.Split(c.answers, "|")); em != c.em || math.Abs(f1-c.f1) > 1e-9 {
			t.Errorf("%q against %q: %v, %v", c.guess, c.answers, em, f1)
		}
	}
}

func TestRankingScores(t *testing.T) {
	ranking, relevant := []string{"x", "a", "y", "b"}, map[string]int{"a": 1, "b": 2}
	if got := Recall(ranking, relevant, 3); got != 0.5 {
		t.Errorf("recall is %v", got)
	}
	if got := NDCG(ranking, relevant, 10); math.Abs(got-(0.63093+0.86135)/2.63093) > 1e-5 {
		t.Errorf("nDCG is %v", got)
	}
}

func write(t *testing.T, path, content string) string {
	os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	got, err := Read(write(t, dir+"/q.jsonl", "\ufeff"+`{"id": 7, "question": "When?", "golden_answers": [1974], "supporting_ids": ["p"]}`+"\r\n\r\n"+`{"question": "Who?"}`))
	want := []Question{{"7", "When?", []string{"1974"}, map[string]int{"p": 1}, nil, nil}, {"3", "Who?", nil, map[string]int{}, nil, nil}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}

	write(t, dir+"/qrels/test.tsv", "query-id\tcorpus-id\tscore\n2\td\t1\n")
	got, err = Read(write(t, dir+"/queries.jsonl", `{"_id": "1", "text": "a"}`+"\n"+`{"_id": "2", "text": "b"}`))
	if want := []Question{{"2", "b", nil, map[string]int{"d": 1}, nil, nil}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("BEIR: %+v, %v", got, err)
	}

	const good = `{"id": "a", "question": "Who?"}` + "\n"
	for content, want := range map[string]string{good + "{": "line 2", good + "{}": "line 2", good + good: "also on line 1", "": "no questions", "caf\xe9": "UTF-8"} {
		if _, err := Read(write(t, dir+"/bad.jsonl", content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestCovered(t *testing.T) {
	const answer = "The bolts are tightened to 250 Nm，用雨水浇灌。"
	for fact, want := range map[string]float64{"tighten": 1, "25": 0, "25|250 nm": 1, "雨水": 1, "井水": 0, "olts": 0} {
		if got := Covered(answer, []string{fact}); got != want {
			t.Errorf("%s: %v", fact, got)
		}
	}
}
