package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
)

func TestAPackWithModelsAnswersOnABareMachine(t *testing.T) {
	u := withSamples(t)
	file := filepath.Join(u.folder(map[string]string{"thesis.txt": "Years of work."}), "thesis.txt")
	u.run(exitUsage, "pack", file)
	file += ".gloss"
	u.run(exitDone, "pack", file, "--models")

	u = newUser(t)
	t.Setenv("GLOSS_MODELS", t.TempDir())
	out, _ := u.run(exitDone, "doctor")
	u.wants(out, "gloss models pull --profile tiny", "gloss add")
	u.run(exitDone, "unpack", file)
	var a engine.Answer
	u.json(&a, "ask", based, "--effort", "fast", "--offline")
	if source, _ := os.ReadFile(a.Citations[0].Path); a.Citations[0].Stale || !strings.Contains(string(source), a.Citations[0].Quote) || !strings.Contains(a.Answer, "Ludlow") {
		t.Errorf("%+v", a)
	}
	out, _ = u.run(exitDone, "doctor")
	u.wants(out, "tokens/s", "is recommended", "16 passages, sound")
	os.RemoveAll(filepath.Join(os.Getenv("GLOSS_INDEX"), "keyword.bleve"))
	t.Setenv("GLOSS_MODELS", t.TempDir()) // so that nothing is timed again
	out, _ = u.run(exitFailed, "doctor")
	u.wants(out, "gloss check --repair")
}

func TestTooLittleMemoryNamesASmallerProfileBeforeAnythingLoads(t *testing.T) {
	u := newUser(t)
	t.Setenv("GLOSS_MODELS", t.TempDir())
	t.Setenv("GLOSS_MEMORY", "1.5GB")
	_, message := u.run(exitFailed, "ask", based, "--from", samples, "--profile", "default", "--device", "cpu", "--offline")
	u.wants(message, "1.5 GB is free", "use --profile tiny")
}

func TestEdgeIsFastAndPrintsQuotesFirst(t *testing.T) {
	u := withSamples(t)
	out, _ := u.run(exitDone, "ask", based, "--profile", "edge", "--generator", "smollm2-360m", "--explain")
	if quotes, _, _ := strings.Cut(out, "[1]"); !strings.Contains(quotes, "Call-outs cost") || strings.Contains(out, "of 5") {
		t.Error(out)
	}
}
