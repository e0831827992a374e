package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/gloss/gloss/"
	allowed := map[string][]string{
		"cmd/gloss":                 {"bench", "engine", "models"},
		"cmd/gloss/internal/doctor": {"bench", "engine", "models", "index", "kernels"},
		"cmd":                       {"engine"},
		"examples":                  {"engine"},
		"bench":                     {"engine", "models", "kernels"},
		"engine":                    {"index", "models"},
		"index":                     {"kernels/vec"},
		"models":                    {"kernels"},
	}
	cgo := []string{"kernels/llama/internal/capi", "kernels/onnx"}
	t.Chdir("../..")
	checked := 0
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "build" {
			return fs.SkipDir
		} else if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasSuffix(filepath.Dir(path), "test") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		dir := filepath.Dir(path)
		top, _, _ := strings.Cut(dir, "/")
		may := allowed[dir]
		if may == nil {
			may = allowed[top]
		}
		for _, spec := range file.Imports {
			target, own := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			under := func(prefix string) bool { return strings.HasPrefix(target+"/", prefix+"/") }
			if checked++; target == "C" && !slices.Contains(cgo, dir) || own && !under(top) && !under("internal") && !slices.ContainsFunc(may, under) {
				t.Errorf("%s imports %s", path, target)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("%d imports were checked: %v", checked, err)
	}
}
