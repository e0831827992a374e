package server

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
)

var update = flag.Bool("update", false, "rewrite openapi.json")

type object = map[string]any

// schemas makes JSON schemas of the routes' types, with their comments.
type schemas struct {
	jsonschema.Reflector
	all   jsonschema.Definitions
	types map[string]reflect.Type
}

func newSchemas(t *testing.T) *schemas {
	s := &schemas{all: jsonschema.Definitions{}, types: map[string]reflect.Type{}}
	text, parts := &jsonschema.Schema{Type: "string"}, &jsonschema.Schema{Type: "object"}
	textOr := func(other *jsonschema.Schema) *jsonschema.Schema {
		return &jsonschema.Schema{OneOf: []*jsonschema.Schema{text, other}}
	}
	s.Reflector = jsonschema.Reflector{
		Anonymous: true, AllowAdditionalProperties: true, RequiredFromJSONSchemaTags: true,
		Namer: func(of reflect.Type) string {
			name := of.Name()
			if strings.HasSuffix(of.PkgPath(), "/server") {
				name = "Http" + strings.ToUpper(name[:1]) + name[1:]
			}
			s.types[name] = of
			return name
		},
		Mapper: func(of reflect.Type) *jsonschema.Schema {
			return map[reflect.Type]*jsonschema.Schema{
				reflect.TypeFor[date]():      {Type: "string", Examples: []any{"2024-03-31"}},
				reflect.TypeFor[content]():   textOr(&jsonschema.Schema{Type: "array", Items: parts}),
				reflect.TypeFor[texts]():     textOr(&jsonschema.Schema{Type: "array", Items: text}),
				reflect.TypeFor[candidate](): textOr(&jsonschema.Schema{Type: "object", Required: []string{"text"}}),
			}[of]
		},
	}
	t.Chdir("../../../..")
	for _, dir := range []string{"engine", "cmd/gloss/internal"} {
		if err := s.AddGoComments("github.com/gloss/gloss", dir); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func (s *schemas) content(of reflect.Type) object {
	if of == reflect.TypeFor[http.Handler]() {
		return object{"text/plain": object{}}
	}
	schema := s.ReflectFromType(of)
	for name, definition := range schema.Definitions {
		s.all[name] = definition
		if s.types[name].Kind() != reflect.Struct {
			continue
		}
		for _, f := range reflect.VisibleFields(s.types[name]) {
			// A tag with omitempty is no property's name.
			if p, ok := definition.Properties.Get(f.Tag.Get("json")); ok && f.Type.Kind() == reflect.Pointer && p.Type != "" {
				p.Type, p.Extras = "", object{"type": []string{p.Type, "null"}}
			}
		}
	}
	return object{"application/json": object{"schema": object{"$ref": schema.Ref}}}
}

func TestTheOpenAPIFileIsThatOfTheRoutes(t *testing.T) {
	s, paths := newSchemas(t), object{}
	for _, r := range routes {
		result := s.content(r.out)
		if r.streams {
			result["text/event-stream"] = object{"schema": object{"type": "string", "description": "Events named progress, and then one named result or error."}}
		}
		operation := object{"summary": r.summary, "description": "Needs " + r.who.needs + ".", "responses": object{
			"200":     object{"description": "Done.", "content": result},
			"default": object{"description": "Refused or failed.", "content": s.content(reflect.TypeFor[failureBody]())},
		}}
		for _, name := range slices.Sorted(maps.Keys(r.parameters)) {
			listed, _ := operation["parameters"].([]object)
			operation["parameters"] = append(listed, object{"name": name, "in": "query", "description": r.parameters[name], "schema": object{"type": "string"}})
		}
		if r.in != nil {
			operation["requestBody"] = object{"required": true, "content": s.content(r.in)}
		}
		paths[r.path] = object{strings.ToLower(r.method): operation}
	}
	paths["/healthz"] = object{"get": object{"summary": "Whether the index can be read", "security": []object{}, "responses": object{"200": object{"description": "It can."}}}}
	made, err := json.MarshalIndent(object{
		"openapi": "3.1.0", "info": object{"title": "Gloss", "version": "1"}, "paths": paths, "security": []object{{"token": []string{}}},
		"components": object{"schemas": s.all, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	made = append(bytes.ReplaceAll(made, []byte("#/$defs/"), []byte("#/components/schemas/")), '\n')
	if *update {
		os.WriteFile("cmd/gloss/internal/server/openapi.json", made, 0o644)
	} else if served, _ := assets.ReadFile("openapi.json"); !bytes.Equal(served, made) {
		t.Error("openapi.json is out of date: run this test with -update")
	}
}
