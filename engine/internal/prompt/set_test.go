package prompt

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gloss/gloss/internal/lm"
)

func load(t *testing.T, name, source string) (*Set, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestAUsersFileReplacesOnlyItsOwnPrompt(t *testing.T) {
	s, err := load(t, "check-answer.txt", "\ufeff@user\r\nQ: {{.Question}}\r\n@assistant check")
	if err != nil {
		t.Fatal(err)
	}
	for _, question := range []string{"Who?", "是谁？"} {
		data := Data{Question: question}
		if got := request(t, s, "check-answer", "check", data).Prompt; !reflect.DeepEqual(got, []lm.Part{{Role: lm.User, Text: "Q: " + question}, {Role: lm.Assistant}}) {
			t.Errorf("%q", got)
		}
		if !reflect.DeepEqual(request(t, s, "noted", "note", data), request(t, nil, "noted", "note", data)) {
			t.Error("another prompt changed")
		}
	}
}

func TestBadFilesAreRefusedWhenLoaded(t *testing.T) {
	for _, c := range [][3]string{
		{"notes.md", "", "no prompt file"},
		{"searchr1.txt", "@user\nx", "search-r1"},
		{"evinote.txt", "", "must start with"},
		{"evinote.txt", "Answer it.\n@assistant turn\n", "must start with"},
		{"evinote.txt", "@user\nx\n@assistant\n", "@assistant turn"},
		{"evinote.txt", "@user\n{{.Question\n@assistant turn\n", "turn 1"},
		{"evinote.txt", "@user\nx\n@assistant turn\n{{range .Turns}}{{.Text}}{{end}}", "field Text"},
	} {
		if _, err := load(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
}

func TestTheOtherKindsOfNoteLoad(t *testing.T) {
	hashes := map[string]bool{}
	for _, kind := range []string{"naive-summary", "naive-evidence", "forced-summary"} {
		s, err := Load("../../../examples/prompts/" + kind)
		if err != nil || !s.Has("evinote") || hashes[s.Hash] {
			t.Fatalf("%s: %v", kind, err)
		}
		hashes[s.Hash] = true
	}
}
