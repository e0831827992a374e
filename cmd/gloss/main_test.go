package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
	"github.com/gloss/gloss/models"
)

const (
	samples   = "../../examples/documents"
	questions = "../../examples/questions.jsonl"
)

// user runs command lines, on the tiny profile, with an index and a cache of their own.
type user struct {
	testing.TB
	stdin string
}

func newUser(t testing.TB) *user {
	store, err := models.DefaultDir()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GLOSS_MODELS", store)
	t.Setenv("GLOSS_INDEX", filepath.Join(t.TempDir(), "index"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("GLOSS_STATE", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	return &user{TB: t}
}

func withSamples(t *testing.T) *user {
	realtest.Need(t)
	u := newUser(t)
	u.run(exitDone, "add", samples)
	return u
}

func (u *user) runIn(ctx context.Context, code int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, errOut strings.Builder
	if got := run(ctx, append([]string{"--profile", "tiny"}, args...), strings.NewReader(u.stdin), &out, &errOut); got != code {
		u.Fatalf("gloss %.200s: exit code %d, want %d\n%s%s", args, got, code, &out, &errOut)
	}
	return out.String(), errOut.String()
}

func (u *user) run(code int, args ...string) (stdout, stderr string) {
	u.Helper()
	return u.runIn(u.Context(), code, args...)
}

func (u *user) json(into any, args ...string) {
	u.Helper()
	if out, _ := u.run(exitDone, append(args, "--json")...); json.Unmarshal([]byte(out), into) != nil {
		u.Fatalf("gloss %s printed %q", args, out)
	}
}

func (u *user) wants(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (u *user) folder(files map[string]string) string {
	dir := u.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			u.Fatal(err)
		}
	}
	return dir
}

// cutFromTheSource checks that each quote is the bytes that its offsets name.
func (u *user) cutFromTheSource(citations []engine.Citation) {
	u.Helper()
	for _, c := range citations {
		if text, _ := u.run(exitDone, "show", c.Path, "--id", c.ID); text[c.Start:c.End] != c.Quote || c.Rev == "" {
			u.Errorf("%+v quotes %q", c, text[c.Start:c.End])
		}
	}
}

func TestBadCommandLinesSayWhatToDo(t *testing.T) {
	u := newUser(t)
	t.Setenv("GLOSS_MODELS", t.TempDir())
	for _, c := range []struct {
		code int
		want string
		args []string
	}{
		{exitUsage, "unknown command", []string{"asq"}},
		{exitUsage, "unknown flag", []string{"ask", "--nope"}},
		{exitUsage, "question is empty", []string{"ask"}},
		{exitUsage, "question is empty", []string{"ask", " ? ", "--from", "."}},
		{exitUsage, "limit is 4000", []string{"ask", strings.Repeat("why ", 50_000)}},
		{exitUsage, "fast, normal or deep", []string{"ask", "Who?", "--effort", "huge"}},
		{exitUsage, "gloss, naive", []string{"eval", questions, "--strategy", "x"}},
		{exitUsage, "only for `gloss eval`", []string{"ask", "Who?", "--strategy", "oracle"}},
		{exitUsage, "gloss and verbal-r3", []string{"ask", "Who?", "--strategy", "naive", "--effort", "deep"}},
		{exitUsage, "links, prune", []string{"eval", questions, "--without", "x"}},
		{exitUsage, "I/N", []string{"eval", questions, "--shard", "5/4"}},
		{exitUsage, "no prompt file", []string{"ask", "Who?", "--prompts", "."}},
		{exitUsage, "PEFT folder", []string{"ask", "Who?", "--reranker-lora", "."}},
		{exitUsage, "/retrieve", []string{"ask", "Who?", "--retriever", "host:80"}},
		{exitFailed, "gloss add", []string{"eval", questions}},
		{exitUsage, "keyword, vector or hybrid", []string{"search", "x", "--mode", "y"}},
		{exitUsage, "edge", []string{"search", "x", "--profile", "huge"}},
		{exitUsage, "auto, cpu", []string{"ask", "Who?", "--device", "tpu"}},
		{exitUsage, "name a file", []string{"add"}},
		{exitUsage, "no sentence", []string{"verify", "-"}},
		{exitUsage, "models list", []string{"models", "pull", "nonesuch"}},
		{exitFailed, "gloss add", []string{"ask", "Who?"}},
		{exitFailed, "gloss add", []string{"search", "pump"}},
		{exitFailed, "nowhere", []string{"add", "nowhere"}},
		{exitFailed, "all-minilm", []string{"add", samples, "--offline"}},
	} {
		if stdout, stderr := u.run(c.code, c.args...); stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%.60s: stdout %q, stderr %q", c.args, stdout, stderr)
		}
	}
}

func TestModelsList(t *testing.T) {
	u := newUser(t)
	t.Setenv("GLOSS_MODELS", t.TempDir())
	out, _ := u.run(exitDone, "models", "list")
	u.wants(out, "smollm3-3b", "Apache-2.0", "6.2 GB")
}

func TestDocumentsCannotSteerTheTerminal(t *testing.T) {
	if got := printable("a\x1b[2J\rb\n\tc"); got != "a\ufffd[2J\ufffdb\n\tc" {
		t.Errorf("got %q", got)
	}
}
