package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/bench"
)

func TestEvalResumes(t *testing.T) {
	u := withSamples(t)
	dir := t.TempDir()
	results := filepath.Join(dir, "results.jsonl")
	eval := []string{"eval", questions, "--strategy", "naive", "-o", dir}
	u.run(exitDone, append(eval, "-n", "1")...)
	first, _ := os.ReadFile(results)
	os.WriteFile(results, append(first, `{"id": "cut off`...), 0o600)

	var s bench.Summary
	u.json(&s, append(eval, "-n", "2")...)
	both, _ := os.ReadFile(results)
	if s.N != 2 || *s.RecallAt5 != 1 || *s.F1 == 0 || *s.Supported != 0 || !strings.HasPrefix(string(both), string(first)) || strings.Count(string(both), "\n") != 2 {
		t.Errorf("%+v\n%s", s, both)
	}
	_, errOut := u.run(exitFailed, "eval", questions, "-o", dir)
	u.wants(errOut, "other settings")

	s = bench.Summary{}
	if u.json(&s, "eval", questions, "--retrieval", "-n", "5"); s.N != 5 || s.F1 != nil || *s.RecallAt5 != 1 {
		t.Errorf("retrieval: %+v", s)
	}
}

func TestBench(t *testing.T) {
	u := withSamples(t)
	var r benchResult
	u.json(&r, "bench", questions, "-n", "1", "--runs", "1", "--effort", "fast", "--strategy", "gloss")
	if !strings.HasSuffix(r.ModelPath, ".gguf") || r.Prefill <= 0 || r.Decode <= 0 || r.Machine.Bandwidth.Median <= 0 || len(r.Models) != 4 {
		t.Errorf("%+v", r.Speed)
	}
	for _, m := range r.Models {
		if m.LoadSeconds.Median <= 0 || m.PeakMemory.Median < 50e6 || (m.PerSecond == nil) == (m.Decode15 == nil) {
			t.Errorf("%+v", m)
		}
	}
	if shared, whole := r.Answers[0], r.Answers[1]; shared.Name != "gloss fast" || *whole.FLOPs < 3**shared.FLOPs {
		t.Errorf("%s took %g FLOPs, and %s %g", shared.Name, *shared.FLOPs, whole.Name, *whole.FLOPs)
	}
}

func TestOwnContextSelectsFilesAndRepliesAreKept(t *testing.T) {
	u := withSamples(t)
	dir := u.folder(map[string]string{
		"q.jsonl":     `{"question": "` + rent + `", "golden_answers": ["9000"], "context_ids": ["lease.txt"], "type": "value"}` + "\n" + `{"question": "Why?", "type": "other"}`,
		"other.jsonl": `{"question": "Why?", "context_ids": ["gone.pdf"]}`,
	})
	eval := []string{"eval", dir + "/q.jsonl", "--own-context", "--types", "value", "--right", "label", "--replies", dir + "/replies", "-o"}
	var first, second, pooled bench.Summary
	u.json(&first, append(eval, dir+"/a")...)
	kept, _ := os.ReadDir(dir + "/replies")
	u.json(&second, append(eval, dir+"/b")...)
	if again, _ := os.ReadDir(dir + "/replies"); first.N != 1 || *first.Answered != 1 || *second.FLOPs != *first.FLOPs || len(kept) == 0 || len(again) != len(kept) {
		t.Errorf("%+v, and then %+v, with %d and %d replies", first, second, len(kept), len(again))
	}
	if results := u.file(dir + "/a/results.jsonl"); strings.Contains(results, ".md") {
		t.Errorf("another file was read: %s", results)
	}
	if u.json(&pooled, "report", "--pool", dir+"/a", dir+"/b"); pooled.N != 2 || pooled.AnsweredInterval[0] <= first.AnsweredInterval[0] {
		t.Errorf("pooled: %+v", pooled)
	}
	_, errOut := u.run(exitFailed, "eval", dir+"/other.jsonl", "--own-context")
	u.wants(errOut, "add gone.pdf")
}
