package index

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gloss/gloss/index/internal/keyword"
)

var modes = []Mode{Hybrid, Keyword, Vector}

// fakeEmbedder hashes the words of a text that have no digit, so like a real
// one it cannot tell codes apart. A token is up to six characters of a word.
type fakeEmbedder struct {
	name           string
	limit          int
	calls, counted atomic.Int64 // counted is in bytes
	overLimit      atomic.Bool
}

func (e *fakeEmbedder) Fingerprint() string { return e.name }

func (e *fakeEmbedder) Count(_ context.Context, text string) (int, int, error) {
	e.calls.Add(1)
	e.counted.Add(int64(len(text)))
	return fakeTokens(text), e.limit, nil
}

func fakeTokens(text string) int {
	n := 2
	for _, word := range keyword.Words(text) {
		n += (utf8.RuneCountInString(word) + 5) / 6
	}
	return n
}

func (e *fakeEmbedder) Embed(ctx context.Context, texts []string, _ bool) ([][]float32, error) {
	e.calls.Add(1)
	var out [][]float32
	for _, text := range texts {
		if fakeTokens(text) > e.limit {
			e.overLimit.Store(true)
		}
		v, square := make([]float32, 128), float32(0)
		v[0] = 0.1
		for _, word := range keyword.Words(strings.ToLower(text)) {
			if !strings.ContainsAny(word, "0123456789") {
				h := fnv.New32a()
				h.Write([]byte(e.name + word))
				v[h.Sum32()>>8%128]++
			}
		}
		for _, x := range v {
			square += x * x
		}
		for i := range v {
			v[i] /= float32(math.Sqrt(float64(square)))
		}
		out = append(out, v)
	}
	return out, ctx.Err()
}

// A fixture is a folder of documents and an index of its own.
type fixture struct {
	*testing.T
	*Index
	docs     string
	embedder *fakeEmbedder
	writes   int
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	docs, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	f := &fixture{T: t, docs: docs, embedder: &fakeEmbedder{name: "fake", limit: 256}}
	f.Index = f.open(filepath.Join(t.TempDir(), "an index?#%"), Options{Embedder: f.embedder})
	for name, content := range files {
		f.write(name, content)
	}
	t.Cleanup(func() {
		if f.embedder.overLimit.Load() {
			t.Error("the embedder was handed a text over its limit")
		}
	})
	return f
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, advice string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), advice) {
		t.Errorf("got error %v, want one with %q", err, advice)
	}
}

func (f *fixture) open(dir string, o Options) *Index {
	x, err := Open(dir, o)
	must(f.T, err)
	f.Cleanup(func() { x.Close() })
	return x
}

func (f *fixture) doc(name string) string { return filepath.Join(f.docs, name) }

// write gives each write its own mtime, well in the past.
func (f *fixture) write(name, content string) {
	f.writes++
	when := time.Unix(1e9+int64(f.writes), 0)
	must(f.T, os.MkdirAll(filepath.Dir(f.doc(name)), 0o755))
	must(f.T, os.WriteFile(f.doc(name), []byte(content), 0o644))
	must(f.T, os.Chtimes(f.doc(name), when, when))
}

func (f *fixture) add() *AddReport { return f.addWith(AddRequest{Paths: []string{f.docs}}) }

func (f *fixture) addWith(req AddRequest) *AddReport {
	f.Helper()
	report, err := f.Add(f.Context(), req)
	must(f.T, err)
	return report
}

func (f *fixture) sync() *AddReport {
	f.Helper()
	report, err := f.Sync(f.Context(), nil, nil)
	must(f.T, err)
	return report
}

func (f *fixture) remove(paths ...string) {
	f.Helper()
	_, err := f.Remove(f.Context(), paths, nil)
	must(f.T, err)
}

func (f *fixture) status() *Status {
	f.Helper()
	s, err := f.all().Status(f.Context())
	must(f.T, err)
	return s
}

func (f *fixture) sources(p Passage) []Source {
	f.Helper()
	sources, err := f.all().Sources(f.Context(), p, p.Start, p.End)
	must(f.T, err)
	return sources
}

func (f *fixture) source(p Passage) Source { return f.sources(p)[0] }

// passagesOf returns all passages of a document, copies too, in order.
func (f *fixture) passagesOf(doc int64) (out []Passage) {
	must(f.T, f.all().read(f.Context(), func(r reading) error {
		ids, err := r.PassagesOf([]int64{doc})
		must(f.T, err)
		found, err := r.Passages(ids)
		for _, p := range found {
			out = append(out, Passage(p))
		}
		return err
	}))
	return out
}

func (f *fixture) all() *View { return f.View(Scope{}) }

func (f *fixture) search(text string, mode Mode) []Hit {
	f.Helper()
	hits, err := f.all().Search(f.Context(), Query{Text: text, K: 1000, Mode: mode})
	must(f.T, err)
	return hits
}

func (f *fixture) counts() Counts {
	f.Helper()
	c, err := f.all().Count(f.Context())
	must(f.T, err)
	return c
}

// name is a passage's record ID, or else its file's name.
func (f *fixture) name(p Passage) string {
	if p.DocID != "" {
		return p.DocID
	}
	return strings.TrimPrefix(p.Path, f.docs+"/")
}

// wantFound checks the set of documents that a keyword search finds.
func (f *fixture) wantFound(text string, want ...string) {
	f.Helper()
	f.wantFoundIn(Scope{}, Keyword, text, want...)
}

func (f *fixture) wantFoundIn(scope Scope, mode Mode, text string, want ...string) {
	f.Helper()
	view := f.View(scope)
	hits, err := view.Search(f.Context(), Query{Text: text, K: 1000, Mode: mode})
	must(f.T, err)
	var got []string
	for _, h := range hits {
		sources, err := view.Sources(f.Context(), h.Passage, h.Start, h.End)
		must(f.T, err)
		for _, s := range sources {
			got = append(got, f.name(Passage{Path: s.Path, DocID: s.DocID}))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if got = slices.Compact(got); !slices.Equal(got, want) {
		f.Errorf("search for %q in %+v found %q, want %q", text, scope, got, want)
	}
}

func record(id, title, text string) string {
	line, _ := json.Marshal(map[string]string{"id": id, "title": title, "text": text})
	return string(line) + "\n"
}

// word spells n in letters.
func word(n int) string {
	s := "w"
	for ; n > 0; n /= 10 {
		s += string("bcdfghjkmp"[n%10])
	}
	return s
}
