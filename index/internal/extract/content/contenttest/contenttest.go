// Package contenttest helps to test the readers of formats.
package contenttest

import (
	"archive/zip"
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/extract/content"
	"github.com/gloss/gloss/index/internal/structure"
)

// Source returns a source whose nested files are read as plain text.
func Source(name string, data []byte) content.Source {
	return content.Source{Name: name, Data: data, Step: func(int, int) {}, Check: func(string, int64) *content.Problem { return nil }, Nested: func(_ context.Context, _ string, data []byte) content.Result {
		text := content.Tidy(string(data))
		return content.Of(content.Document{Text: text, Sections: []content.Section{{End: len(text)}}})
	}}
}

// Read runs a reader, and checks what every result must satisfy, whatever the input.
func Read(t testing.TB, read content.Reader, src content.Source) content.Result {
	t.Helper()
	r := read(t.Context(), src)
	for _, p := range r.Problems {
		if p.Reason == "" || p.Cause == "" || p.Remedy == "" {
			t.Errorf("a problem lacks its reason, cause or remedy: %+v", p)
		}
	}
	for _, d := range r.Documents {
		if !utf8.ValidString(d.Text+d.Title) || strings.ContainsAny(d.Text, "\r\x00") {
			t.Errorf("the text is not tidy: %q", d.Text)
		}
		for i, b := range d.Blocks {
			if b.Start < 0 || b.End < b.Start || b.End > len(d.Text) || i > 0 && b.Start < d.Blocks[i-1].Start || (b.Table != nil) != (b.Kind == structure.TableRows) {
				t.Fatalf("blocks are out of order or leave the text: %+v", d.Blocks)
			}
		}
		end := 0
		for _, s := range d.Sections {
			if s.Start < end || s.End < s.Start || s.End > len(d.Text) {
				t.Fatalf("sections overlap or leave the text: %+v", d.Sections)
			}
			end = s.End
			if place, _ := d.Place(s.Start); place == "" {
				t.Errorf("offset %d has no place", s.Start)
			}
		}
	}
	return r
}

// One reads a file that must be one document, with no problem.
func One(t testing.TB, read content.Reader, name string, data []byte) content.Document {
	t.Helper()
	r := Read(t, read, Source(name, data))
	if len(r.Documents) != 1 || len(r.Problems) > 0 {
		t.Fatalf("%s gave %d documents, and problems %+v", name, len(r.Documents), r.Problems)
	}
	return r.Documents[0]
}

// Refused checks that a file has a problem of some reason.
func Refused(t testing.TB, read content.Reader, name string, data []byte, want content.Reason) {
	t.Helper()
	if r := Read(t, read, Source(name, data)); !slices.ContainsFunc(r.Problems, func(p content.Problem) bool { return p.Reason == want }) {
		t.Errorf("%s has the problems %+v, want %s", name, r.Problems, want)
	}
}

// At checks that words are in a section of d, at a place and under some headings.
func At(t testing.TB, d content.Document, words, place string, headings ...string) {
	t.Helper()
	for _, s := range d.Sections {
		if i := strings.Index(d.Text[s.Start:s.End], words); i >= 0 {
			if got, _ := d.Place(s.Start + i); got != place || !slices.Equal(s.Headings, headings) {
				t.Errorf("%q is at %q under %q, want %q under %q", words, got, s.Headings, place, headings)
			}
			return
		}
	}
	t.Errorf("%q is in no section of:\n%s", words, d.Text)
}

// Typed adds the blocks that are only typed in a document's text, as package extract does for prose.
func Typed(d content.Document) content.Document {
	d.Blocks = structure.Find(d.Text, d.Blocks)
	return d
}

// Blocks returns the text of each block of a kind.
func Blocks(d content.Document, kind structure.Kind) (texts []string) {
	for _, b := range d.Blocks {
		if b.Kind == kind {
			texts = append(texts, strings.TrimSpace(d.Text[b.Start:b.End]))
		}
	}
	return texts
}

// Evidence returns the text that passages are made of.
func Evidence(d content.Document) string {
	var text strings.Builder
	for _, s := range d.Sections {
		text.WriteString(d.Text[s.Start:s.End])
	}
	return text.String()
}

// Zip packs files into an archive.
func Zip(t testing.TB, files map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		part, err := w.Create(name)
		if err == nil {
			_, err = part.Write([]byte(files[name]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
