package plain

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/extract/content/contenttest"
)

const (
	pumps = "{\n \"site\": \"Mill\",\n \"pumps\": [\n  {\"id\": 1.10, \"seal\": {\"sizes\": [8, 10]}},\n  {\"id\": \"P\\u00e92\", \"note\": null}\n ]\n}"
	code  = "import os\n\n# Starts it.\n@retry\ndef start(pump):\n    def inner(): pass\n\nclass Valve:\n    open = True\n"
	notes = "---\nTitle: Pumps: a guide\ntags:\n- a\n- 1.10\nsite:\n  name: Mill\ndate: 2024-03-01\n---\nText.\n\na | b\n--|--\n1 | 2\n\nAfter.\n## Bare\n"
)

func TestJSON(t *testing.T) {
	d := contenttest.One(t, ReadJSON, "a.json", []byte(pumps))
	contenttest.At(t, d, "pumps.id: 1.10\n- pumps.seal.sizes: 8", "line 4")
	contenttest.At(t, d, "pumps.id: Pé2", "line 5")
	if len(d.Sections) != 3 {
		t.Errorf("records share a section: %+v", d.Sections)
	}
	contenttest.At(t, contenttest.One(t, ReadJSON, "a.json", []byte(strings.ReplaceAll(pumps, "\n", ""))), "sizes: 10", "line 1, $.pumps[0].seal.sizes[1]")
	contenttest.At(t, contenttest.One(t, ReadJSON, "a.json", []byte("\ufeff{\"a\": 1}\r\n{\"a\": 2}\r\n")), "a: 2", "line 2")
	for _, bad := range []string{pumps[:40], "{} ]", "// note\n{}"} {
		contenttest.Refused(t, ReadJSON, "a.json", []byte(bad), content.Damaged)
	}
	contenttest.Refused(t, ReadJSON, "a.json", []byte(strings.Repeat("[", 1e6)), content.TooLarge)
}

func TestCode(t *testing.T) {
	d := contenttest.One(t, ReadCode, "a.py", []byte(code))
	contenttest.At(t, d, "import", "line 1")
	contenttest.At(t, d, "Starts it", "line 3", "start")
	contenttest.At(t, d, "inner", "line 6", "start")
	contenttest.At(t, d, "open = True", "line 9", "Valve")
}

func TestMarkdownFieldsAndPlaces(t *testing.T) {
	d := contenttest.One(t, ReadMarkdown, "a.md", []byte(notes))
	want := map[string][]string{"title": {"Pumps: a guide"}, "tags": {"a", "1.10"}, "site.name": {"Mill"}, "date": {"2024-03-01"}}
	if !reflect.DeepEqual(d.Fields, want) || d.Title != "Pumps: a guide" || d.Date.Day() != 1 {
		t.Errorf("got %+v", d)
	}
	contenttest.At(t, d, "1 | 2", "line 14")
	contenttest.At(t, d, "After", "line 16")
	contenttest.At(t, d, "Bare", "line 17")
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{pumps, code, notes, "+++\na = [1]\n+++\nA\n==\n```\n", `{"id": 1, "contents": "a\nb", "m": {"x": [1]}}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, read := range []content.Reader{ReadText, ReadCode, ReadMarkdown, ReadJSON, ReadCorpus} {
			contenttest.Read(t, read, contenttest.Source("a", data))
		}
	})
}
