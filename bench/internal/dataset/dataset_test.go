package dataset

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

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
	want := []Question{{ID: "7", Text: "When?", Place: 1, Answers: []string{"1974"}, Relevant: map[string]int{"p": 1}}, {ID: "3", Text: "Who?", Place: 2, Relevant: map[string]int{}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v, %v", got, err)
	}

	write(t, dir+"/qrels/test.tsv", "query-id\tcorpus-id\tscore\n2\td\t1\n")
	got, err = Read(write(t, dir+"/queries.jsonl", `{"_id": "1", "text": "a"}`+"\n"+`{"_id": "2", "text": "b"}`))
	if want := []Question{{ID: "2", Text: "b", Place: 1, Relevant: map[string]int{"d": 1}}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("BEIR: %+v, %v", got, err)
	}

	const good = `{"id": "a", "question": "Who?"}` + "\n"
	for content, want := range map[string]string{good + "{": "line 2", good + "{}": "line 2", good + good: "also on line 1", "": "no questions", "caf\xe9": "UTF-8"} {
		if _, err := Read(write(t, dir+"/bad.jsonl", content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestReadOtherBenchmarksFiles(t *testing.T) {
	const hotpot = `{"_id": "h", "question": "Who?", "answer": "Ida", "supporting_facts": [["T", 1]], "context": [["T", ["One.", " Two."]]]}`
	const squad = `{"version": "v2.0", "data": [{"title": "A_B", "paragraphs": [{"context": "Text.", "qas": [
		{"id": "s", "question": "Who?", "answers": [{"text": "Ida"}, {"text": "Ida"}]},
		{"id": "t", "question": "Why?", "answers": [], "is_impossible": true, "plausible_answers": [{"text": "x"}]}]}]}]}`
	for content, want := range map[string]string{
		"[" + hotpot + "]": "[{h Who? 1 [Ida] map[T:1] true [T] [{T T One. Two.}]  [] []}]",
		squad:              "[{s Who? 1 [Ida] map[A B:1] true [s] [{s A B Text.}]  [] []} {t Why? 2 [] map[A B:1] true [s] [{s A B Text.}]  [] []}]",
		`{"id": "dev_0", "question": "Who?", "golden_answers": ["Ida"], "metadata": {"supporting_facts": {"title": ["T"], "sent_id": [0]}}}`: "[{dev_0 Who? 1 [Ida] map[T:1] true [] []  [] []}]",
		`{"id": "dev_0", "question": "Who?", "golden_answers": ["Ida"], "metadata": {"supporting_facts": 3}}`:                                "[{dev_0 Who? 1 [Ida] map[] false [] []  [] []}]",

		"[" + hotpot + ",\n" + hotpot + "]":     "line 2: the record",
		"[" + hotpot + ",\n\n{\"_id\": \"x\"}]": "line 3: expected HotpotQA",
		"[" + hotpot + ",\n{,}\n]":              "line 2: invalid",
		squad[:len(squad)-9]:                    "line 3: unexpected end",
		"[]":                                    "no questions",
	} {
		if got, err := Read(write(t, t.TempDir()+"/dev.json", content)); !strings.Contains(fmt.Sprint(got, err), want) {
			t.Errorf("%s:\n%v, %v", content, got, err)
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
