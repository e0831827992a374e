package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gloss/gloss/engine"
	"github.com/gloss/gloss/internal/realtest"
)

// Stored data in this folder is never changed. A name leaves its list only with a line in CHANGELOG.md.
const released = "testdata/released/"

var update = flag.Bool("update", false, "add new names to the released ones")

func TestEveryReleasedNameRemains(t *testing.T) {
	now := slices.Concat(goNames(t), flagNames((&app{}).rootCommand()), routeNames(t))
	data, _ := os.ReadFile(released + "names.txt")
	then := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	for _, name := range then {
		if !slices.Contains(now, name) {
			t.Errorf("gone or changed: %s", name)
		}
	}
	if all := slices.Compact(slices.Sorted(slices.Values(append(now, then...)))); *update {
		os.WriteFile(released+"names.txt", []byte(strings.Join(all, "\n")+"\n"), 0o644)
	} else if len(all) > len(then) {
		t.Error("there are new public names: if they are meant to last, run this test with -update")
	}
}

func goNames(t *testing.T) (names []string) {
	add := func(name *ast.Ident, format string, args ...any) {
		if name.IsExported() {
			names = append(names, "go "+strings.TrimSpace(fmt.Sprintf(format, args...)))
		}
	}
	typesOf := func(list *ast.FieldList) (all []string) {
		for i := 0; list != nil && i < len(list.List); i++ {
			all = append(all, slices.Repeat([]string{types.ExprString(list.List[i].Type)}, max(len(list.List[i].Names), 1))...)
		}
		return all
	}
	paths, _ := filepath.Glob("../../engine/*.go")
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return strings.HasSuffix(p, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				if of := strings.Join(typesOf(n.Recv), ""); of == "" || ast.IsExported(strings.TrimPrefix(of, "*")) {
					add(n.Name, "func (%s) %s %v %v", of, n.Name, typesOf(n.Type.Params), typesOf(n.Type.Results))
				}
			case *ast.ValueSpec:
				for _, name := range n.Names {
					add(name, "value %s", name)
				}
			case *ast.TypeSpec:
				s, ok := n.Type.(*ast.StructType)
				if !ok || !n.Name.IsExported() {
					add(n.Name, "type %s %s", n.Name, types.ExprString(n.Type))
					break
				}
				for _, f := range s.Fields.List {
					tag := ""
					if f.Tag != nil {
						tag = f.Tag.Value
					}
					if f.Names == nil {
						add(n.Name, "field %s embeds %s", n.Name, types.ExprString(f.Type))
					}
					for _, name := range f.Names {
						add(name, "field %s.%s %s %s", n.Name, name, types.ExprString(f.Type), tag)
					}
				}
			default:
				return true
			}
			return false
		})
	}
	return names
}

func flagNames(command *cobra.Command) []string {
	names := []string{"command " + command.CommandPath()}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if names = append(names, fmt.Sprintf("flag %s --%s %s", command.CommandPath(), f.Name, f.Value.Type())); f.Shorthand != "" {
			names = append(names, fmt.Sprintf("flag %s -%s is --%s", command.CommandPath(), f.Shorthand, f.Name))
		}
	})
	for _, sub := range command.Commands() {
		names = append(names, flagNames(sub)...)
	}
	return names
}

// routeNames lists the routes, and the fields of theirs that are not the engine's.
func routeNames(t *testing.T) (names []string) {
	var api struct {
		Paths      map[string]map[string]any
		Components struct {
			Schemas map[string]struct{ Properties map[string]any }
		}
	}
	data, _ := os.ReadFile("internal/server/openapi.json")
	if err := json.Unmarshal(data, &api); err != nil {
		t.Fatal(err)
	}
	for path, methods := range api.Paths {
		for method := range methods {
			names = append(names, "route "+path+" "+method)
		}
	}
	for name, schema := range api.Components.Schemas {
		for property := range schema.Properties {
			if strings.HasPrefix(name, "Http") {
				names = append(names, "json "+name+"."+property)
			}
		}
	}
	return names
}

func TestEveryReleasedIndexAndPackOpensWhole(t *testing.T) {
	realtest.Need(t)
	stored, _ := filepath.Glob(released + "*-[0-9]*")
	if len(stored) < 2 {
		t.Fatalf("found only %v", stored)
	}
	for _, path := range stored {
		u := newUser(t)
		if strings.HasSuffix(path, ".gloss") {
			u.run(exitDone, "unpack", path)
		} else if err := os.CopyFS(os.Getenv("GLOSS_INDEX"), os.DirFS(path)); err != nil {
			t.Fatal(err)
		}
		u.run(exitDone, "check")
		var status engine.Status
		if u.json(&status, "status"); status.Totals.Read != 7 || status.Totals.Embedded != 16 {
			t.Errorf("%s: %+v", path, status.Totals)
		}
		for mode, query := range map[string]string{"keyword": "铁观音", "vector": "overheating engine"} {
			var found engine.SearchResult
			u.json(&found, "search", query, "--mode", mode, "--where", "site=larkfield")
			hit := found.Hits[0]
			if u.cutFromTheSource([]engine.Citation{{Source: hit.Source, Quote: hit.Text}}); hit.Stale || !strings.Contains(hit.Text, "铁观音") && !strings.Contains(hit.Text, "too hot") {
				t.Errorf("%s, %s: %+v", path, mode, hit)
			}
		}
	}
}
