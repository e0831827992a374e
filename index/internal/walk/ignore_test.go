package walk

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPatternsWorkAsInGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("the comparison with git needs git")
	}
	root, _ := Canonical(t.TempDir())
	write := func(name, content string) {
		path := filepath.Join(root, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", root, "-c", "core.ignoreCase=false"}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	for _, name := range []string{"a.log", "a.txt", "b.txt", "#c", "!d", "e ", "{a,b}.txt", "[.md", "].md", "7.txt", "-.txt", "Z.txt", "报告.txt", "build/a.txt", "build/keep.txt", "x/build", "x/a.log", "x/y/z/a.txt", "y/a.txt"} {
		write(name, "")
	}
	git("init", "-q")
	for _, patterns := range []string{
		"*.log", "/*.log", "build", "build/", "/build", "build/*\n!keep.txt", "build/\n!build/keep.txt", "build/**\n!build/keep.txt", "x/**/a.txt", "**/y", "x/y", "x/*/a.txt",
		"*\n!*/\n!*.txt", "#c", `\#c`, `\!d`, "a.txt  ", `e\ `, "[!a].txt", "[a-b].txt", "?.txt", "{a,b}.txt", `\[.md`, "报告*", "A.TXT", "a**t", "*.log\r\n!x/*.log\r\n", "/", "!",
		"[[:digit:]].txt", "[![:lower:]].txt", "[[:upper:][:digit:]].txt", "[[:punct:]]*", "[[:alpha:]7].txt", "[]].md", "[!]].md", "[a-].txt", "[-a].txt", "[[].md", `[\]].md`, "[{]*", "[[:graph:]]c",
	} {
		write(IgnoreFile, patterns)
		want := strings.Split(git("ls-files", "-z", "--others", "--exclude-per-directory="+IgnoreFile), "\x00")
		want = slices.DeleteFunc(want, func(name string) bool { return name == "" || name == IgnoreFile })
		entries, _, err := Files(t.Context(), root, nil, func(string) bool { return false })
		var got []string
		for _, e := range entries {
			got = append(got, strings.TrimPrefix(e.Path, root+"/"))
		}
		if slices.Sort(got); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q leaves\n%q, and git leaves\n%q (%v)", patterns, got, want, err)
		}
	}
}

func TestAMalformedPatternListsNothing(t *testing.T) {
	for _, pattern := range []string{"[.md", "[[:digits:]]", `secret\`, "[]"} {
		root, _ := Canonical(t.TempDir())
		sub := filepath.Join(root, "sub")
		if err := errors.Join(os.Mkdir(sub, 0o700), os.WriteFile(filepath.Join(sub, "a.md"), nil, 0o600), os.WriteFile(filepath.Join(root, IgnoreFile), []byte("ok\n"+pattern), 0o600)); err != nil {
			t.Fatal(err)
		}
		for _, from := range []string{root, sub} {
			entries, _, err := Files(t.Context(), from, nil, func(string) bool { return false })
			if len(entries) > 0 || !errors.Is(err, ErrRules) || !strings.Contains(err.Error(), filepath.Join(root, IgnoreFile)) {
				t.Errorf("%q from %s: %v, %v", pattern, from, entries, err)
			}
		}
	}
}
