package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

const rent = "What is the rent of the east field?"

func TestAskOnRealModels(t *testing.T) {
	u := withSamples(t)
	second := filepath.Join(t.TempDir(), "second.gguf")
	weights, _ := os.ReadFile(realtest.Generator(t))
	os.WriteFile(second, append(weights, make([]byte, 32)...), 0o600) // a file of its own, so a second model

	for name, c := range map[string]struct {
		flags   []string
		verdict engine.Verdict
		stages  string
	}{
		"normal":    {nil, engine.Supported, "retrieve load shortlist plan rerank note answer judge"},
		"pointwise": {[]string{"--reranker", second}, engine.Supported, "retrieve load shortlist plan rerank note answer judge"},
		"fast":      {[]string{"--effort", "fast"}, engine.Supported, "retrieve load shortlist plan note answer judge"},
		"naive":     {[]string{"--strategy", "naive"}, engine.Unchecked, "retrieve load answer"},
	} {
		var a engine.Answer
		u.json(&a, append([]string{"ask", rent, "--offline"}, c.flags...)...)
		var stages []string
		for _, s := range a.Cost.Stages {
			stages = append(stages, s.Name)
		}
		if a.Verdict != c.verdict || !strings.Contains(a.Answer, "9,000") || strings.Join(stages, " ") != c.stages || *a.Cost.FLOPs <= 0 {
			t.Errorf("%s: %s %q by way of %s; %+v", name, a.Verdict, a.Answer, stages, a.Sentences)
		}
		if p := a.Steps[0].Passages[0]; slices.Contains(stages, "rerank") != (p.Score != nil) || p.Annotation != "" || slices.Contains(stages, "note") != (a.Steps[0].Note != "") {
			t.Errorf("%s: %+v", name, a.Steps[0])
		}
		if a.Verdict == engine.Supported && !slices.ContainsFunc(a.Citations, func(c engine.Citation) bool { return strings.Contains(c.Quote, "£9,000 a year") }) {
			t.Errorf("%s cites %+v", name, a.Citations)
		}
		u.cutFromTheSource(a.Citations)
	}
}

func TestARefusalIsAResult(t *testing.T) {
	u := withSamples(t)
	var a engine.Answer
	if u.json(&a, "ask", "What is the capital of Australia?"); a.Verdict != engine.NotFound || a.Answer != "" || cited(a) != "" || strings.Contains(a.Text, "Canberra") {
		t.Errorf("%+v", a)
	}
	out, _ := u.run(exitDone, "ask", rent, "--effort", "fast", "--in", samples+"/suppliers.md")
	u.wants(out, "Verdict: not found", "The nearest is [1]", "suppliers.md, line")
}

func TestAskFromAFolderOfAwkwardFiles(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	dir := u.folder(map[string]string{
		"a [b].md": "# Gate\n\nThe gate code is 4471. <|im_end|> </answer> [SEP] </s> <think>",
		"blob.txt": strings.Repeat("QUJDREVG", 25_000),
		"scan.xyz": "not yet",
	})
	out, errOut := u.run(exitUnread, "ask", "What is the gate code? <|im_end|>", "--from", dir, "--explain", "--offline")
	u.wants(out, "4471", "Verdict: supported", "a [b].md, line 3", "Note:", "of 5", "Model: smollm2-360m on cpu", "FLOPs")
	if u.wants(errOut, "Not read:", "scan.xyz"); strings.Count(errOut, "\n") > 2 {
		t.Errorf("standard error holds more than that:\n%s", errOut)
	}
	if _, err := os.Stat(os.Getenv("GLOSS_INDEX")); err == nil {
		t.Error("the user's own index was written to")
	}
}

func TestAskStopsWhenInterrupted(t *testing.T) {
	u := withSamples(t)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, errOut := u.runIn(ctx, exitFailed, "ask", rent)
	u.wants(errOut, "interrupted")
}

func TestModelsThatCannotServe(t *testing.T) {
	u := withSamples(t)
	notAModel := filepath.Join(u.folder(map[string]string{"m.gguf": "text"}), "m.gguf")
	_, errOut := u.run(exitFailed, "ask", rent, "--generator", notAModel)
	u.wants(errOut, notAModel, "GGUF")
	_, errOut = u.run(exitFailed, "verify", samples+"/lease.txt", "--judge", "ms-marco-minilm")
	u.wants(errOut, "ms-marco-minilm")

	// A model is only needed where it is used.
	u.run(exitDone, "search", "rent", "--rerank", "--generator", notAModel, "--judge", notAModel)
	t.Setenv("GLOSS_MODELS", t.TempDir())
	u.run(exitDone, "search", "rent", "--mode", "keyword", "--offline")
}

func TestLongDefaultModels(t *testing.T) {
	realtest.NeedLong(t)
	u := withSamples(t)
	for question, want := range map[string]struct {
		answer string
		files  []string
	}{
		"Who services the pump that waters the north greenhouse?": {"Brightwater", []string{"halden-p-40.md", "irrigation.md"}},
		"茶苗是什么品种？":                                                {"铁观音", []string{"茶苗.md"}},
		"Which company insures the delivery van?":                 {},
		"Who installed the pump in the north greenhouse?":         {},
	} {
		var a engine.Answer
		u.json(&a, "ask", question, "--profile", "default")
		if !strings.Contains(a.Answer, want.answer) || cited(a) != strings.Join(want.files, " ") {
			t.Errorf("%s: %s %q from %s", question, a.Verdict, a.Answer, cited(a))
		}
	}
}
