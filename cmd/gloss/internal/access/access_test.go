package access

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNoStateOfTheTokensAdmitsAStranger(t *testing.T) {
	t.Setenv("GLOSS_STATE", filepath.Join(t.TempDir(), "new"))
	k := KeyringOf("/index")
	denied := func(when string, secrets ...string) {
		for _, secret := range append(secrets, "", "sk-placeholder") {
			if _, err := k.Admit(secret); !errors.Is(err, ErrDenied) {
				t.Errorf("%q %s: %v", secret, when, err)
			}
		}
	}
	denied("with no tokens")
	secret, err := k.Add("owner", nil, false)
	if stored, _ := k.Read(tokensFile); err != nil || strings.Contains(string(stored), secret[len("gloss_"):]) {
		t.Fatalf("%v; stored %s", err, stored)
	}
	if _, err := k.Add("owner", nil, true); err == nil {
		t.Error("a name was used twice")
	}
	if c, err := k.Admit(secret); err != nil || c.Name != "owner" || c.Write {
		t.Errorf("with the token: %+v, %v", c, err)
	}
	first, made, _ := k.Owner()
	again, remade, _ := k.Owner()
	if c, err := k.Admit(first); err != nil || !c.Owner() || c.Name != "owner2" || !made || remade || again != first {
		t.Errorf("with the owner's: %+v, %v", c, err)
	}
	if err := errors.Join(k.Revoke("owner"), k.Revoke("owner2")); err != nil {
		t.Fatal(err)
	}
	denied("after the revocations", secret, first)
	if next, made, _ := k.Owner(); !made || next == first {
		t.Error("a revoked token came back")
	}
	os.WriteFile(k.Path(tokensFile), nil, 0o600)
	if _, err := k.Admit(""); err == nil {
		t.Error("a damaged file opened the server")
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
