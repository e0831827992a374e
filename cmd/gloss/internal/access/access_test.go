package access

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAGateClosesForGoodOnceATokenExists(t *testing.T) {
	s := State(t.TempDir())
	if _, err := NewGate(s, false); err == nil {
		t.Error("a gate off loopback needed no token")
	}
	g, _ := NewGate(s, true)
	if c, err := g.Admit("sk-placeholder"); err != nil || !c.Owner() {
		t.Errorf("with no tokens: %+v, %v", c, err)
	}
	secret, err := s.Add("读者", nil, false)
	if stored, _ := os.ReadFile(s.Path(tokensFile)); err != nil || strings.Contains(string(stored), strings.TrimPrefix(secret, prefix)) {
		t.Fatalf("%v; stored %s", err, stored)
	}
	if _, err := s.Add("读者", nil, true); err == nil {
		t.Error("a name was used twice")
	}
	if c, err := g.Admit(secret); err != nil || c.Name != "读者" || c.Write {
		t.Errorf("with the token: %+v, %v", c, err)
	}
	if err := s.Revoke("读者"); err != nil {
		t.Fatal(err)
	}
	restarted, _ := NewGate(s, true)
	for _, try := range []struct {
		gate   *Gate
		secret string
	}{{g, ""}, {g, secret}, {restarted, secret}} {
		if _, err := try.gate.Admit(try.secret); !errors.Is(err, ErrDenied) {
			t.Errorf("%q after the revocation: %v", try.secret, err)
		}
	}
	os.WriteFile(s.Path(tokensFile), nil, 0o600)
	if _, err := restarted.Admit(""); err == nil {
		t.Error("a damaged file opened the gate")
	}
}

func TestALimitComparesWholeComponents(t *testing.T) {
	dir := t.TempDir()
	os.Mkdir(dir+"/hr", 0o700)
	os.Mkdir(dir+"/hr2", 0o700)
	os.Symlink(dir+"/hr2", dir+"/hr/link")
	in, err := Limit([]string{dir + "/hr/"})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{"/hr": true, "/hr/gone/a.md": true, "/hr2": false, "/hr/../hr2/a.md": false, "/hr/link/gone/a.md": false, "": false} {
		if (Caller{In: in}).Reaches(dir+path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
	if _, err := Limit([]string{""}); err == nil {
		t.Error("an empty path made a limit")
	}
}

func TestTheAuditLogIsCapped(t *testing.T) {
	s := State(t.TempDir())
	a, err := OpenAudit(s, 1)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	for range 400 {
		if err := a.Record(Entry{Who: "a", Asked: []string{strings.Repeat("x", 2<<20)}, Cited: []string{"/a.md", "/a.md"}}); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(s.Path("audit*"))
	for _, name := range files {
		if data, _ := os.ReadFile(name); len(data) > 1<<20 || !strings.Contains(string(data), `"cited":["/a.md"]`) {
			t.Errorf("%s has %d bytes", name, len(data))
		}
	}
	if len(files) != 2 {
		t.Errorf("the files are %v", files)
	}
}
