package models

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gloss/gloss/models/internal/convert/converttest"
)

func TestFetchDownloadsConvertsAndCleansUp(t *testing.T) {
	hub := startCatalogueHub(t)
	var stages []string
	var last Progress
	s := &Store{Dir: filepath.Join(t.TempDir(), "new"), OnProgress: func(p Progress) { stages, last = append(stages, p.Stage), p }}
	before, err := s.Fingerprint(Generator, "gen")
	noError(t, err)
	local := mustFetch(t, s, Generator, "gen")
	if local.Fingerprint != before || local.Entry.Name != "gen" || exists(s.incomingDir("gen")) || exists(s.workDir("gen")) {
		t.Errorf("got %+v, or files were left", local)
	}
	if stages = slices.Compact(stages); !slices.Equal(stages, []string{"downloading", "converting"}) || last.Total == 0 || last.Done != last.Total {
		t.Errorf("stages %v, ending with %+v", stages, last)
	}
	requests := hub.requests.Load()
	if again := mustFetch(t, s, Reranker, "test/gen"); again.Path != local.Path || hub.requests.Load() != requests {
		t.Errorf("the same model was fetched again, to %s", again.Path)
	}
}

func TestFetchesAtOnceDownloadOnce(t *testing.T) {
	hub, dir := startCatalogueHub(t), t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := (&Store{Dir: dir}).Fetch(t.Context(), Generator, "gen"); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if n := hub.weights.Load(); n != 1 {
		t.Errorf("the weights were downloaded %d times", n)
	}
}

func TestALockedModelIsWaitedForAndNotRemoved(t *testing.T) {
	startCatalogueHub(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := &Store{Dir: t.TempDir(), OnProgress: func(p Progress) {
		if p.Stage == "waiting" {
			cancel()
		}
	}}
	lock, err := s.lock(ctx, source{id: "gen"})
	noError(t, err)
	converttest.Folder{"junk": nil}.Write(t, s.workDir("gen"))
	if _, err := s.Fetch(ctx, Generator, "gen"); !errors.Is(err, context.Canceled) {
		t.Errorf("fetch: %v", err)
	}
	if s.Remove("gen") == nil {
		t.Error("removed a model that is being fetched")
	}
	lock.Close()
	if mustFetch(t, s, Generator, "gen"); exists(filepath.Join(s.finishedDir("gen"), "junk")) {
		t.Error("the remains of a killed conversion were published")
	}
}

func TestACopiedStoreWorksOfflineWithoutWrites(t *testing.T) {
	hub := startCatalogueHub(t)
	for role, name := range map[Role]string{Generator: "gen", Embedder: "emb"} {
		there, here := &Store{Dir: t.TempDir()}, &Store{Dir: t.TempDir(), Offline: true}
		want := mustFetch(t, there, role, name)
		requests := hub.requests.Load()
		fetchFails(t, here, role, name, name, "offline", here.incomingDir(name), "model.safetensors")
		fetchFails(t, here, role, "other/repo", "other/repo", "offline")
		noError(t, os.CopyFS(here.finishedDir(name), os.DirFS(there.finishedDir(name))))
		got := mustFetch(t, here, role, name)
		entries, _ := os.ReadDir(here.Dir)
		if got.Fingerprint != want.Fingerprint || len(entries) != 1 || hub.requests.Load() != requests {
			t.Errorf("%s: got %+v, with %v in the store, or the network was used", name, got, entries)
		}
	}
}

func TestOriginalFilesCopiedByHand(t *testing.T) {
	hub := startCatalogueHub(t)
	s := &Store{Dir: t.TempDir(), Offline: true}
	incoming := s.incomingDir("gen")
	weights := filepath.Join(incoming, "model.safetensors")

	tinyLlama.Write(t, s.finishedDir("gen"))
	fetchFails(t, s, Generator, "gen", "move it to "+incoming)
	noError(t, s.Remove("gen"))

	tinyLlama.Write(t, incoming)
	noError(t, os.Remove(filepath.Join(incoming, "tokenizer.json")))
	fetchFails(t, s, Generator, "gen", "lacks tokenizer.json")
	converttest.Llama(64, 2).Write(t, incoming)
	fetchFails(t, s, Generator, "gen", weights, "checksum")
	noError(t, os.Truncate(weights, 100)) // fails if the user's file was deleted
	fetchFails(t, s, Generator, "gen", weights, "has 100 bytes")

	tinyLlama.Write(t, incoming)
	mustFetch(t, s, Generator, "gen")
	if exists(incoming) || hub.requests.Load() != 0 {
		t.Error("the originals were kept, or the network was used")
	}
}

func TestAFailedDownloadSaysWhatToDo(t *testing.T) {
	startHub(t, map[string]converttest.Folder{"test/gen": converttest.Llama(64, 2)})
	s := &Store{Dir: t.TempDir()}
	fetchFails(t, s, Generator, "gen", "checksum", "HF_ENDPOINT", s.incomingDir("gen"))
	fetchFails(t, s, Embedder, "emb", "404", "HF_ENDPOINT", s.incomingDir("emb"))
	fetchFails(t, s, Embedder, "no/such", "404", "HF_ENDPOINT", "name its path")
	if exists(s.finishedDir("gen")) {
		t.Error("unverified weights were published")
	}
}

func TestADamagedModelInTheStore(t *testing.T) {
	startCatalogueHub(t)
	s := &Store{Dir: t.TempDir()}
	noError(t, os.Truncate(mustFetch(t, s, Generator, "gen").Path, 5000))
	fetchFails(t, s, Generator, "gen", "truncated", "gloss models remove gen")
	if list, err := s.List(); err != nil || list[0].Present || !strings.Contains(list[0].Problem, "truncated") {
		t.Errorf("list: %+v, %v", list, err)
	}
	noError(t, s.Remove("gen"))
	mustFetch(t, s, Generator, "gen")
	noError(t, os.Rename(s.finishedDir("gen"), s.finishedDir("emb")))
	fetchFails(t, s, Embedder, "emb", "other weights")
}

func TestTruncatedAndWrongKindsOfPath(t *testing.T) {
	startCatalogueHub(t)
	gguf, onnx := convertedModels(t, 1)
	s := &Store{Dir: t.TempDir(), Offline: true}
	file := func(data []byte) string { return converttest.Folder{"m.gguf": data}.Write(t, t.TempDir()) + "/m.gguf" }
	with := func(f converttest.Folder, name string, data []byte) string {
		f = maps.Clone(f)
		if f[name] = data; data == nil {
			delete(f, name)
		}
		return f.Write(t, t.TempDir())
	}
	graph := onnx["model.onnx"]
	fetchFails(t, s, Generator, file(gguf[:len(gguf)/2]), "truncated")
	fetchFails(t, s, Generator, file(gguf[:200]), "cut off")
	fetchFails(t, s, Generator, file(nil), "not a GGUF file")
	fetchFails(t, s, Generator, file(graph), "not a GGUF file")
	fetchFails(t, s, Generator, onnx.Write(t, t.TempDir()), "takes a GGUF file")
	fetchFails(t, s, Generator, tinyBERT.Write(t, t.TempDir()), `type "bert"`)
	fetchFails(t, s, Generator, with(tinyLlama, "model.safetensors", tinyLlama["model.safetensors"][:9000]), "truncated")
	fetchFails(t, s, Judge, file(gguf), "takes an ONNX folder")
	fetchFails(t, s, Embedder, with(onnx, "model.onnx", graph[:len(graph)/2]), "truncated")
	fetchFails(t, s, Embedder, with(onnx, "model.onnx", gguf), "not an ONNX file")
	fetchFails(t, s, Embedder, with(onnx, "tokenizer.json", nil), "lacks tokenizer.json")
	fetchFails(t, s, Embedder, t.TempDir(), "takes an ONNX folder")
	fetchFails(t, s, Embedder, "gen", "cannot be the embedder", "emb")
	fetchFails(t, s, Reranker, "typo", "which has gen")
	fetchFails(t, s, Generator, "folder/absent.gguf", "not a file")
	fetchFails(t, s, Embedder, "a/b:c.gguf", "takes an ONNX folder")
}

func TestFingerprintsFollowContent(t *testing.T) {
	s := &Store{Dir: t.TempDir(), Offline: true}
	prints := func(seed uint64) []string {
		gguf, onnx := convertedModels(t, seed)
		weights := converttest.BERT(seed).Write(t, t.TempDir())
		return []string{
			mustFetch(t, s, Generator, converttest.Folder{"m": gguf}.Write(t, t.TempDir())+"/m").Fingerprint,
			mustFetch(t, s, Generator, converttest.Llama(128, seed).Write(t, t.TempDir())).Fingerprint,
			mustFetch(t, s, Embedder, onnx.Write(t, t.TempDir())).Fingerprint,
			mustFetch(t, s, Embedder, weights).Fingerprint,
			mustFetch(t, s, Judge, weights).Fingerprint,
		}
	}
	first, moved, other := prints(1), prints(1), prints(2)
	if !slices.Equal(first, moved) {
		t.Errorf("a move changed %v to %v", first, moved)
	}
	if all := slices.Concat(first, other); len(slices.Compact(slices.Sorted(slices.Values(all)))) != len(all) {
		t.Errorf("different models share a fingerprint: %v", all)
	}
}

func TestHubNames(t *testing.T) {
	gguf, onnx := convertedModels(t, 1)
	other, _ := convertedModels(t, 2)
	nested := converttest.Folder{"model.safetensors": []byte("not wanted")}
	for name, data := range onnx {
		nested[strings.Replace(name, "model.onnx", "onnx/model.onnx", 1)] = data
	}
	hub := startHub(t, map[string]converttest.Folder{
		"u/both":  {"m-Q4_K_M.gguf": other, "m-Q4_0.gguf": gguf, "m-Q8_0.gguf": other},
		"u/k":     {"m-F16.gguf": other, "m.q4_k_m.gguf": gguf, "mmproj-Q4_0.gguf": other},
		"u/odd":   {"m-Q2_K.gguf": other, "m-Q8_0.gguf": gguf},
		"u/cut":   {"m.gguf": gguf[:9000]},
		"u/gpt2":  tinyLlama.Edit("config.json", "llama", "gpt2"),
		"u/onnx":  nested,
		"u/llama": tinyLlama,
		"u/bert":  tinyBERT,
	})
	s := &Store{Dir: t.TempDir()}
	for _, spec := range []string{"u/both", "u/both@v1", "u/k", "u/odd:m-Q8_0.gguf"} {
		if !bytes.Equal(contentOf(t, mustFetch(t, s, Generator, spec).Path), gguf) {
			t.Errorf("%s: the wrong file was chosen", spec)
		}
	}
	fetchFails(t, s, Generator, "u/odd", "u/odd:FILE", "m-Q2_K.gguf, m-Q8_0.gguf")
	fetchFails(t, s, Generator, "u/cut", "truncated")
	fetchFails(t, s, Generator, "u/gpt2", `type "gpt2"`)
	fetchFails(t, s, Judge, "u/both", "takes an ONNX folder")
	if dir := mustFetch(t, s, Embedder, "u/onnx").Path; !bytes.Equal(contentOf(t, dir+"/onnx/model.onnx"), onnx["model.onnx"]) {
		t.Error("the ready graph was not used")
	}
	if hub.weights.Load() != 0 {
		t.Error("weights that were of no use were downloaded")
	}

	generator := mustFetch(t, s, Generator, "u/llama")
	embedder, judge := mustFetch(t, s, Embedder, "u/bert"), mustFetch(t, s, Judge, "u/bert")
	requests := hub.requests.Load()
	if mustFetch(t, s, Reranker, "u/llama").Path != generator.Path || hub.requests.Load() != requests {
		t.Error("a model that was there was fetched again")
	}
	noError(t, s.Remove("u/bert"))
	if embedder.Path == judge.Path || exists(embedder.Path) || exists(judge.Path) {
		t.Errorf("%s and %s should have differed, and be gone", embedder.Path, judge.Path)
	}
}

func TestListAndRemove(t *testing.T) {
	startCatalogueHub(t)
	s := &Store{Dir: t.TempDir()}
	own := tinyBERT.Write(t, filepath.Join(s.Dir, "mine"))
	mustFetch(t, s, Generator, "gen")
	mustFetch(t, s, Embedder, own)
	converttest.Folder{"config.json.part": []byte("{")}.Write(t, s.incomingDir("emb"))
	list, err := s.List()
	if err != nil || len(list) != 3 || !list[0].Present || list[1].Present || list[1].Size != 1 || list[2].Name != own || !list[2].Present {
		t.Fatalf("list: %+v, %v", list, err)
	}
	for _, name := range []string{"", ".", "..", "mine", "incoming", "u/absent"} {
		if s.Remove(name) == nil {
			t.Errorf("removed %q", name)
		}
	}
	for _, l := range list {
		noError(t, s.Remove(l.Name))
	}
	list, err = s.List()
	if err != nil || len(list) != 2 || list[0].Size+list[1].Size != 0 || !exists(own+"/model.safetensors") {
		t.Errorf("after removal: %+v, %v; or the user's folder is gone", list, err)
	}
}

func TestMissingAndDisk(t *testing.T) {
	hub := startCatalogueHub(t)
	s := &Store{Dir: filepath.Join(t.TempDir(), "a", "b")}
	gen, emb := catalogue()[0].DownloadSize(), catalogue()[1].DownloadSize()
	expect := func(download, disk int64) {
		t.Helper()
		if a, b, err := s.Missing("gen", "emb", "gen", "u/other"); a != download || b != disk || err != nil {
			t.Errorf("missing %d, %d, %v; want %d, %d", a, b, err, download, disk)
		}
	}
	expect(gen+emb, gen+2000)
	noError(t, s.CheckDisk(1))
	converttest.Folder{"model.safetensors.part": tinyLlama["model.safetensors"][:500]}.Write(t, s.incomingDir("gen"))
	expect(gen+emb-500, gen+1500)
	mustFetch(t, s, Generator, "gen")
	expect(emb, emb+1000)

	requests := hub.requests.Load()
	catalogue()[1].Size = 1 << 60
	if fetchFails(t, s, Embedder, "emb", "free disk", "GLOSS_MODELS"); hub.requests.Load() != requests {
		t.Error("a download began without room for it")
	}
}

func TestAMirrorsChangedTemplateIsDoneWithout(t *testing.T) {
	const pinned = "{{ the pinned template }}"
	for _, served := range []string{pinned, strings.ToUpper(pinned), "more " + pinned} {
		folder := maps.Clone(tinyLlama)
		folder["chat_template.jinja"] = []byte(served)
		startHub(t, map[string]converttest.Folder{"test/gen": folder})
		e := &catalogue()[0]
		e.Markup, e.Files = "chatml-thinking", append([]File{{"chat_template.jinja", fmt.Sprintf("%x", sha256.Sum256([]byte(pinned))), int64(len(pinned))}}, e.Files...)
		gguf := string(contentOf(t, mustFetch(t, &Store{Dir: t.TempDir()}, Generator, "gen").Path))
		if strings.Contains(gguf, served) != (served == pinned) || strings.Contains(gguf, e.template()) == (served == pinned) {
			t.Errorf("with %q, the model has the wrong template", served)
		}
	}
}
