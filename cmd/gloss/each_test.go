package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gloss/gloss/internal/realtest"
)

func TestAskEach(t *testing.T) {
	realtest.Need(t)
	u := newUser(t)
	dir := u.folder(map[string]string{"a.md": "The rent is £400 a month.", "b.md": "The gate is green.", "c.xyz": "?"})
	out := filepath.Join(t.TempDir(), "rents.csv")
	each := func(parts ...string) {
		t.Helper()
		_, errOut := u.run(exitUnread, "ask", "What is the rent?", "--each", "--from", dir, "-o", out, "--effort", "fast")
		data, _ := os.ReadFile(out)
		if u.wants(errOut+string(data), parts...); strings.Count(string(data), "\r\n") != 4 {
			t.Errorf("not a row for each file:\n%s", data)
		}
	}
	each("2 of 2 documents to ask", `"supported","The rent is £400 a month.","line 1"`, `b.md","","not_found"`, `"unread"`)
	u.must(os.WriteFile(filepath.Join(dir, "b.md"), []byte("The rent is £950 a month."), 0o600))
	each("1 of 2 documents to ask", "£400", "£950")
}
