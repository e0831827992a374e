package models

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gloss/gloss/models/internal/convert/converttest"
)

var tinyLlama, tinyBERT = converttest.Llama(64, 1), converttest.BERT(1)

// A fakeHub serves repositories on loopback, and counts what it is asked.
type fakeHub struct{ requests, weights atomic.Int64 }

// startHub points HF_ENDPOINT at repos, and replaces the catalogue with the
// generator "gen" (from test/gen) and the embedder "emb" (from test/emb).
func startHub(t *testing.T, repos map[string]converttest.Folder) *fakeHub {
	sum := func(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
	entry := func(name string, role Role, folder converttest.Folder) Entry {
		e := Entry{Name: name, Repo: "test/" + name, Commit: "abc", Role: role, Quant: defaultQuant[role], Size: 1000}
		for _, file := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
			e.Files = append(e.Files, File{file, sum(folder[file]), int64(len(folder[file]))})
		}
		return e
	}
	original, entries := catalogue, []Entry{entry("gen", Generator, tinyLlama), entry("emb", Embedder, tinyBERT)}
	catalogue = func() []Entry { return entries }
	t.Cleanup(func() { catalogue = original })

	h := &fakeHub{}
	mux := http.NewServeMux()
	for repo, folder := range repos {
		mux.HandleFunc("/api/models/"+repo+"/tree/", func(w http.ResponseWriter, _ *http.Request) {
			var list []map[string]any
			for _, name := range slices.Sorted(maps.Keys(folder)) {
				list = append(list, map[string]any{"type": "file", "path": name, "size": len(folder[name]), "lfs": map[string]string{"oid": sum(folder[name])}})
			}
			json.NewEncoder(w).Encode(list)
		})
		mux.HandleFunc("/"+repo+"/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
			if weightsFile.MatchString(r.PathValue("file")) {
				h.weights.Add(1)
			}
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(folder[r.PathValue("file")]))
		})
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.requests.Add(1)
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_TOKEN", "")
	return h
}

func startCatalogueHub(t *testing.T) *fakeHub {
	return startHub(t, map[string]converttest.Folder{"test/gen": tinyLlama, "test/emb": tinyBERT})
}

func mustFetch(t *testing.T, s *Store, role Role, spec string) Local {
	t.Helper()
	local, err := s.Fetch(t.Context(), role, spec)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := s.Fingerprint(role, spec); err != nil || got != local.Fingerprint {
		t.Fatalf("%s: Fingerprint gives %q, %v and Fetch %q", spec, got, err, local.Fingerprint)
	}
	return local
}

func fetchFails(t *testing.T, s *Store, role Role, spec string, wants ...string) {
	t.Helper()
	_, err := s.Fetch(t.Context(), role, spec)
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s %s: error %v, want %q", role, spec, err, want)
		}
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	noError(t, err)
	return data
}

// convertedModels returns a GGUF file and an ONNX folder.
func convertedModels(t *testing.T, seed uint64) ([]byte, converttest.Folder) {
	s := &Store{Dir: t.TempDir(), Offline: true}
	gguf := mustFetch(t, s, Generator, converttest.Llama(64, seed).Write(t, t.TempDir()))
	onnx := mustFetch(t, s, Embedder, converttest.BERT(seed).Write(t, t.TempDir()))
	names, err := fileSizes(onnx.Path)
	noError(t, err)
	delete(names, manifestFile)
	folder := converttest.Folder{}
	for name := range names {
		folder[name] = contentOf(t, onnx.Path+"/"+name)
	}
	return contentOf(t, gguf.Path), folder
}
