package answers

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func open(t *testing.T, path string) *Sheet {
	t.Helper()
	s, err := Open(path, "=Who pays?")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestCellsNeverBecomeFormulas(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	s := open(t, path)
	defer s.Close()
	s.Put(Row{File: "/a.md", Answer: "=1+1", Quote: " \n@SUM(A1)", Place: "＋1", ID: "-2", Verdict: "supported"})
	s.Put(Row{File: "/b.md", Answer: "a - b", Quote: "租金 \"9,000\";\nx", Verdict: "supported"})
	data, _ := os.ReadFile(path)
	rows, err := csv.NewReader(strings.NewReader(string(data))).ReadAll()
	if err != nil || len(rows) != 3 {
		t.Fatalf("%q: %v", data, err)
	}
	if got := strings.Join(rows[1], "|") + strings.Join(rows[2][:4], "|"); got != "/a.md|'=1+1|supported|' \n@SUM(A1)|'＋1|'-2||'=Who pays?/b.md|a - b|supported|租金 \"9,000\";\nx" {
		t.Errorf("got %q", got)
	}
}

func TestALaterRunGoesOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	s := open(t, path)
	s.Put(Row{File: "/a.jsonl", ID: "-2", Rev: "1", Verdict: "not_found"})
	s.Put(Row{File: "/a.jsonl", ID: "-2", Rev: "2", Verdict: "supported"})
	s.SetUnread([]Row{{File: "/scan.pdf"}})
	if _, err := Open(path, "=Who pays?"); err == nil || !strings.Contains(err.Error(), "another gloss process") {
		t.Errorf("a second writer: %v", err)
	}
	s.Close()
	s = open(t, path)
	if s.Verdict("/a.jsonl", "-2", "2") != "supported" || s.Verdict("/a.jsonl", "-2", "1")+s.Verdict("/scan.pdf", "", "") != "" || len(s.rows) != 2 {
		t.Errorf("%q", s.rows)
	}
	s.Close()
	if _, err := Open(path, "When?"); err == nil || !strings.Contains(err.Error(), "another question") {
		t.Errorf("another question: %v", err)
	}
}

func TestAnotherFileIsLeftAlone(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "budget.csv"), "month,cost\nMay,12\n"
	os.WriteFile(path, []byte(content), 0o600)
	_, err := Open(path, "Who?")
	if after, _ := os.ReadFile(path); err == nil || string(after) != content {
		t.Errorf("%v, and it holds %q", err, after)
	}
}
