package native

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func stamped(t *testing.T, dir, pin string) string {
	os.MkdirAll(dir, 0o700)
	if err := os.WriteFile(filepath.Join(dir, stampFile), []byte(pin+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestDir(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("GLOSS_LIB", "")
	if _, err := Dir(""); !errors.Is(err, ErrNotFound) {
		t.Errorf("with none anywhere: %v", err)
	}
	finds := func(named, want string) {
		t.Helper()
		if got, err := Dir(named); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	cache, _ := os.UserCacheDir()
	finds("", stamped(t, filepath.Join(cache, "gloss", "lib"), Pin))
	t.Setenv("GLOSS_LIB", stamped(t, t.TempDir(), Pin))
	finds("", os.Getenv("GLOSS_LIB"))
	named := stamped(t, t.TempDir(), Pin)
	finds(named, named)

	if _, err := Dir(stamped(t, t.TempDir(), "another")); err == nil || !strings.Contains(err.Error(), "built for another") {
		t.Errorf("with another pin: %v", err)
	}
}
