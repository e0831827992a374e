package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/bench"
	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

const based = "Where is Brightwater Engineering based?"

func (u *user) file(path string) string {
	u.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func TestThePapersStrategiesAndDeep(t *testing.T) {
	u := withSamples(t)
	ask := []string{"ask", based, "--in", samples + "/suppliers.md"}
	for strategy, want := range map[string]string{"search-r1": `Doc 1(Title: "Suppliers`, "verbal-r3": "(Relevance score: ", "evinote": "<summary>"} {
		var a engine.Answer
		if u.json(&a, append(ask, "--strategy", strategy)...); !strings.Contains(a.Transcript, want) || a.Verdict == engine.Supported || len(a.Steps) == 0 {
			t.Errorf("%s: %s\n%s", strategy, a.Verdict, a.Transcript)
		}
	}
	var a engine.Answer
	u.json(&a, append(ask, "--effort", "deep")...)
	if !strings.Contains(a.Answer, "Ludlow") || len(a.Votes) == 0 {
		t.Errorf("deep: %+v", a)
	}
	for _, s := range a.Cost.Stages {
		if s.Name == "answer" && s.Reused < 4*s.Read {
			t.Errorf("the five branches did not share their prompt: %+v", s)
		}
	}
}

func TestShardsOfAnOfficialFileMergeInAReport(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	record := `{"_id": "%s", "question": "%s", "answer": "%s", "supporting_facts": [["Orm", 0]], "context": [["Orm", ["Orm is a firm in Ludlow.", " It was founded in 1902."]], ["Tea", ["Tea is a drink."]]]}`
	dir := u.folder(map[string]string{"dev.json": "[" + fmt.Sprintf(record, "a", "Where is Orm?", "Ludlow") + "," + fmt.Sprintf(record, "b", "When was Orm founded?", "1902") + "]"})
	eval := func(run string, more ...string) []string {
		return append([]string{"eval", dir + "/dev.json", "-o", filepath.Join(dir, run)}, more...)
	}
	u.run(exitDone, eval("gloss/1", "--shard", "1/2")...)
	u.run(exitDone, eval("gloss/2", "--shard", "2/2")...)
	u.run(exitDone, eval("closed", "--strategy", "closed-book")...)

	// Questions that time out count as wrong, and are asked again.
	_, errOut := u.run(exitFailed, eval("oracle", "--strategy", "oracle", "--timeout", "1ns")...)
	u.wants(errOut, "2/2 b", "took more than 1ns")
	u.run(exitDone, eval("oracle", "--strategy", "oracle")...)
	if strings.Contains(u.file(dir+"/oracle/results.jsonl"), "Tea is") {
		t.Error("the oracle read a distractor")
	}

	var c bench.Comparison
	u.json(&c, "report", dir+"/gloss", dir+"/closed", dir+"/oracle", "-o", dir+"/report.html")
	gloss, closed, oracle := c.Runs[0], c.Runs[1], c.Runs[2]
	if gloss.N != 2 || *gloss.RecallAt5 != 1 || *gloss.EvidenceQuality <= 0 || len(gloss.Settings.Models[0].Hash) != 32 || *closed.Figures["f1"].Difference >= 0 || oracle.Failed != 0 || *oracle.F1 < 0.5 {
		t.Errorf("%+v\n%+v\n%+v", gloss.Summary, closed.Summary, oracle.Summary)
	}
	u.wants(u.file(dir+"/report.html"), "<svg", "When was Orm founded?", "evidence quality")
}

func TestARetrievalServerStandsInForTheIndex(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Queries []string
			TopK    int
			Scores  bool `json:"return_scores"`
		}
		if json.NewDecoder(r.Body).Decode(&request); r.URL.Path != "/retrieve" || request.TopK == 0 || !request.Scores || strings.Contains(request.Queries[0], "broken") {
			http.Error(w, "no", http.StatusInternalServerError)
			return
		}
		fmt.Fprint(w, `{"result": [[{"document": {"id": 7, "contents": "\"Brightwater\"\nBrightwater Engineering is based in Ludlow."}, "score": 0.8}]]}`)
	}))
	defer server.Close()
	var a engine.Answer
	u.json(&a, "ask", based, "--retriever", server.URL)
	if a.Verdict != engine.Supported || a.Citations[0].ID != "7" || a.Citations[0].Heading != "Brightwater" {
		t.Errorf("%+v", a)
	}

	dir := u.folder(map[string]string{"q.jsonl": `{"question": "What is broken?", "golden_answers": ["x"]}` + "\n" + `{"question": "` + based + `", "golden_answers": ["Ludlow"]}`})
	var s bench.Summary
	if u.json(&s, "eval", dir+"/q.jsonl", "--retriever", server.URL+"/retrieve", "--strategy", "naive"); s.Failed != 1 || *s.F1 != 0.5 {
		t.Errorf("%+v", s)
	}
}

func TestDistillResumesAndLeavesOtherFilesAlone(t *testing.T) {
	u := withSamples(t)
	dir := u.folder(map[string]string{"notes.txt": "mine"})
	_, errOut := u.run(exitFailed, "distill", "-o", dir+"/notes.txt")
	u.wants(errOut+u.file(dir+"/notes.txt"), "name another file", "mine")

	path := dir + "/triples.jsonl"
	u.run(exitDone, "distill", "-o", path, "-n", "1")
	first := u.file(path)
	os.WriteFile(path, []byte(first+`{"sample":9,"mess`), 0o600)
	u.run(exitDone, "distill", "-o", path, "-n", fmt.Sprint(strings.Count(first, "\n")+1))
	rest, ok := strings.CutPrefix(u.file(path), first)
	var before, after engine.Triple
	json.NewDecoder(strings.NewReader(first)).Decode(&before)
	json.NewDecoder(strings.NewReader(rest)).Decode(&after)
	if !ok || after.Sample <= before.Sample || len(after.Messages) != 3 {
		t.Fatalf("%s", u.file(path))
	}
	u.wants(after.Messages[1].Content+after.Messages[2].Content, "Query: ", "Passage: ", "Comment: ", "\nScore: ")
}
