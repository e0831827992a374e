package state

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheAuditLogIsCapped(t *testing.T) {
	f := Folder(t.TempDir())
	a, err := f.OpenAudit(1)
	if err != nil {
		t.Fatal(err)
	}
	for range 400 {
		if err := a.Record(func() Entry {
			return Entry{Who: "a", Asked: []string{strings.Repeat("x", 2<<20)}, Cited: []string{"/a.md", "/a.md"}}
		}); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(f.Path("audit*"))
	for _, name := range files {
		if data, _ := os.ReadFile(name); len(data) > 1<<20 || !strings.Contains(string(data), `"cited":["/a.md"]`) {
			t.Errorf("%s has %d bytes", name, len(data))
		}
	}
	if len(files) != 2 {
		t.Errorf("the files are %v", files)
	}
}

type leaving map[string]string

func (l leaving) Now(path string) string {
	if now, ok := l[path]; ok {
		return now
	}
	return path
}

func (leaving) Blanker([]string) (func(string) string, error) {
	return strings.NewReplacer("保险柜", "…").Replace, nil
}

func TestErase(t *testing.T) {
	f := Folder(t.TempDir())
	for name, lines := range map[string][][2]string{
		"audit-2026-01-01T00-00-00.000.jsonl": {
			{`{"asked":[" Who pays? "],"cited":["/c#.md","/gone#1.mbox#7"],"who":"a"}`, `{"cited":["/c#.md","…"],"erased":true,"who":"a"}`},
		},
		"audit.jsonl": {
			{`{"who":"b","asked":["Where?"],"cited":["/kept.md"]}`, `{"who":"b","asked":["Where?"],"cited":["/kept.md"]}`},
			{`{"asked":["/gone#1.mbox"]}`, `{"erased":true}`},
			{`{"asked":["When?"],"cited":["/old.md#2"]}`, `{"asked":["When?"],"cited":["/new.md#2"]}`},
			{`{"asked":["保险柜在哪"]}`, `{"asked":["…在哪"]}`},
			{`{"asked":["torn 保险柜`, `{"asked":["torn …`},
		},
		CorrectionsFile: {
			{"\ufeff" + `{"question":"Who pays?","golden_answers":["Nobody"]}` + "\r", ""},
			{`{"question":"What is there?","golden_answers":["\u4fdd\u9669\u67dc"]}`, ""},
			{`{"question":"Where?","golden_answers":["Here"],"wrong_answer":"保险柜","mine":1}`, `{"golden_answers":["Here"],"mine":1,"question":"Where?","wrong_answer":"…"}`},
			{`{"question": "When?", "golden_answers": []}`, `{"question": "When?", "golden_answers": []}`},
		},
	} {
		var before, want string
		for _, l := range lines {
			if before += l[0] + "\n"; l[1] != "" {
				want += l[1] + "\n"
			}
		}
		os.WriteFile(f.Path(name), []byte(before), 0o600)
		defer func() {
			if got, _ := f.Read(name); string(got) != want {
				t.Errorf("%s holds\n%s, want\n%s", name, got, want)
			}
		}()
	}
	os.MkdirAll(f.Path(Evaluations+"/run"), 0o700)
	if n, err := f.Erase(leaving{"/gone#1.mbox": "", "/old.md": "/new.md"}); n != 2 || err != nil {
		t.Errorf("%d corrections went: %v", n, err)
	} else if _, err := os.Stat(f.Path(Evaluations)); err == nil {
		t.Error("an unfinished evaluation stays")
	}
}
