package capi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// probe returns a C main that prints the size and offset of every field, and
// the value of every constant, that types.h declares.
func probe(t *testing.T) string {
	header, err := os.ReadFile("types.h")
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	show := func(expr string) { fmt.Fprintf(&b, "printf(\"%%s = %%ld\\n\", %q, (long)(%s));\n", expr, expr) }
	field := regexp.MustCompile(`\(\*(\w+)\)|(\w+)(?:\[\d+\])?;`)
	for _, s := range regexp.MustCompile(`(?s)\n(struct \w+) \{\n(.*?)\n\};`).FindAllStringSubmatch(string(header), -1) {
		show("sizeof(" + s[1] + ")")
		for line := range strings.Lines(s[2]) {
			m := field.FindStringSubmatch(line)
			show(fmt.Sprintf("offsetof(%s, %s)", s[1], m[1]+m[2]))
			show(fmt.Sprintf("sizeof(((%s *)0)->%s)", s[1], m[1]+m[2]))
		}
	}
	for _, c := range regexp.MustCompile(`(\w+) = \d+,`).FindAllStringSubmatch(string(header), -1) {
		show(c[1])
	}
	return "#include <stdio.h>\nint main(void) {\n" + b.String() + "}\n"
}

func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestDeclarationsMatchTheRealHeaders(t *testing.T) {
	module := output(t, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/ollama/ollama")
	run := func(includes string) []string {
		source := filepath.Join(t.TempDir(), "probe.c")
		if err := os.WriteFile(source, []byte(includes+"#include \"functions.h\"\n"+probe(t)), 0o600); err != nil {
			t.Fatal(err)
		}
		output(t, "cc", "-I.", "-I"+module+"/llama/llama.cpp/include", "-I"+module+"/ml/backend/ggml/ggml/include", "-o", source+".out", source)
		return strings.Split(output(t, source+".out"), "\n")
	}
	ours, real := run("#include \"types.h\"\n"), run("#include \"llama.h\"\n")
	if len(ours) < 100 {
		t.Fatalf("only %d facts were read from types.h", len(ours))
	}
	for i := range ours {
		if ours[i] != real[i] {
			t.Errorf("ours: %s; llama.h: %s", ours[i], real[i])
		}
	}
}
