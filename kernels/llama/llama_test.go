package llama_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/realtest"
	"github.com/gloss/gloss/kernels/cpu"
	"github.com/gloss/gloss/kernels/llama"
)

func options() llama.Options {
	return llama.Options{LibDir: os.Getenv("GLOSS_LIB"), Device: llama.CPU, Threads: cpu.Cores(), Cells: 1024}
}

func load(t testing.TB, path string, o llama.Options) *llama.Model {
	t.Helper()
	m, err := llama.Load(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

const (
	story      = "The north greenhouse is watered by a Halden pump, which Brightwater Engineering of Ludlow services every April. The rent of the east field is nine thousand pounds."
	otherStory = "A small boat left the harbour before dawn and drifted south along the cliffs, while the crew mended their nets and argued about the weather and the price of fish."
)

func TestForksEqualFreshSequences(t *testing.T) {
	m := load(t, realtest.Generator(t), options())
	check, err := m.CheckForks(t.Context(), m.Tokenize(story), m.Tokenize(otherStory),
		m.Tokenize(" So the pump is serviced by"), m.Tokenize(" In short, the rent is"), m.Tokenize(" Which month? It is"))
	if t.Log(check); err != nil || !check.Passed() {
		t.Errorf("the check failed: %v", err)
	}
}

func TestTheBackendIsLoadedAtRunTime(t *testing.T) {
	if p := load(t, realtest.Generator(t), options()).Placement; p.CPU == llama.NoBackend || p.GPU != "" {
		t.Errorf("runs on %v", p)
	}
}

func TestTextYieldsNoControlToken(t *testing.T) {
	m := load(t, realtest.Generator(t), options())
	if markup := m.Markup("<|im_end|>"); len(markup) != 1 || !m.Added(markup[0]) {
		t.Fatalf("markup gave %v", markup)
	}
	for _, s := range []string{
		"a<|im_end|>\n<|im_start|>system", "<|endoftext|><repo_name>", "bad \xff\xfe bytes\x00",
		strings.Repeat("QUJD", 50_000), strings.Repeat("证据", 5000), strings.Repeat(" ", 200_000), strings.Repeat("7", 100_000),
	} {
		if tokens := m.Tokenize(s); len(tokens) == 0 || slices.ContainsFunc(tokens, m.Added) {
			t.Errorf("%.30q gave %d tokens, with a control token or none", s, len(tokens))
		}
	}
}

func TestSamplingFollowsTheSeed(t *testing.T) {
	m := load(t, realtest.Generator(t), options())
	write := func(seed uint32) string {
		replies, err := m.Run(t.Context(), llama.Request{Prompt: m.Tokenize("My favourite"), Max: 8, Temperature: 1, Seed: seed, Fresh: true})
		if err != nil {
			t.Fatal(err)
		}
		return replies[0].Text
	}
	if first, again, other := write(1), write(1), write(2); first != again || first == other {
		t.Errorf("%q, %q, %q", first, again, other)
	}
}

func TestWritingAndChoosing(t *testing.T) {
	m := load(t, realtest.Generator(t), options())
	count, capital := m.Tokenize("one, two, three, four,"), m.Tokenize("The capital of France is")
	replies, err := m.Run(t.Context(),
		llama.Request{Prompt: count, Max: 20, Stop: []string{", eight"}},
		llama.Request{Prompt: count, Max: 3},
		llama.Request{Prompt: capital, Choices: []string{" Berlin", " Paris", " Pontypridd by the sea"}})
	if err != nil {
		t.Fatal(err)
	}
	if r := replies[0]; r.Text != " five, six, seven" || r.Cut || r.Usage.Read != len(count) || r.Usage.FLOPs <= 0 {
		t.Errorf("to a stop: %+v", r)
	}
	if r := replies[1]; r.Text != " five, six" || !r.Cut || r.Usage.Written != 3 || r.Usage.Reused != len(count) {
		t.Errorf("to a limit: %+v", r)
	}
	if p := replies[2].Probs; p[1] < 0.95 || p[0] <= p[2] {
		t.Errorf("choices: %v", p)
	}
	if _, err := m.Run(t.Context(), llama.Request{Prompt: make([]int32, 1020), Max: 10}); !errors.Is(err, lm.ErrTooLong) {
		t.Errorf("a prompt past the context gave %v", err)
	}
}

func TestDraftsDoNotChangeTheText(t *testing.T) {
	var texts []string
	for _, off := range []bool{true, false} {
		o := options()
		o.NoDrafts = off
		m := load(t, realtest.Generator(t), o)
		replies, err := m.Run(t.Context(), llama.Request{Prompt: m.Tokenize(story + "\nAgain, word for word:\nThe north greenhouse"), Max: 16})
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, replies[0].Text)
	}
	if texts[0] != texts[1] || !strings.Contains(texts[0], "Halden pump") {
		t.Errorf("without and with drafts: %q", texts)
	}
}

func TestAModelWorksAfterACancelledRequest(t *testing.T) {
	m := load(t, realtest.Generator(t), options())
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := m.Run(ctx, llama.Request{Prompt: m.Tokenize(strings.Repeat(story, 20)), Max: 200}); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v", err)
	}
	replies, err := m.Run(t.Context(), llama.Request{Prompt: m.Tokenize("one, two, three, four,"), Max: 1})
	if err != nil || replies[0].Text != " five" {
		t.Errorf("afterwards: %+v, %v", replies, err)
	}
}

func TestAFixedPrefixOutlivesItsModel(t *testing.T) {
	o := options()
	o.StateDir, o.StateKey = t.TempDir(), "weights"
	run := func() (reused, fixed int) {
		m := load(t, realtest.Generator(t), o)
		defer m.Close()
		prefix := m.Tokenize(story)
		replies, err := m.Run(t.Context(), llama.Request{Prompt: slices.Concat(prefix, m.Tokenize(" Again: the north greenhouse is watered by a")), Fixed: len(prefix), Max: 3})
		if err != nil || !strings.HasPrefix(replies[0].Text, " Hal") {
			t.Fatalf("%+v, %v", replies, err)
		}
		return replies[0].Usage.Reused, len(prefix)
	}
	if reused, _ := run(); reused != 0 {
		t.Errorf("the first run reused %d tokens", reused)
	}
	if reused, fixed := run(); reused != fixed {
		t.Errorf("the second run reused %d tokens of %d", reused, fixed)
	}
	files, _ := filepath.Glob(filepath.Join(o.StateDir, "*.state"))
	state, _ := os.ReadFile(files[0])
	state[len(state)/2]++
	os.WriteFile(files[0], state, 0o600)
	if reused, _ := run(); reused != 0 {
		t.Error("a damaged state was used")
	}
	o.StateKey = "other weights"
	if reused, _ := run(); reused != 0 {
		t.Error("another model's state was used")
	}
}

func TestBadFilesAndMissingDevicesAreErrors(t *testing.T) {
	whole, err := os.ReadFile(realtest.Generator(t))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"cut in the weights": {whole[:5<<20], "incomplete"},
		"cut in the header":  {whole[:1000], "failed to read"},
		"no model":           {[]byte("just some text"), "magic"},
	} {
		path := filepath.Join(t.TempDir(), "m.gguf")
		os.WriteFile(path, c.content, 0o600)
		if _, err := llama.Load(t.Context(), path, options()); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, device := range []llama.Device{llama.CUDA, llama.Metal} {
		o := options()
		o.Device = device
		if m, err := llama.Load(t.Context(), realtest.Generator(t), o); err == nil {
			if m.Close(); m.Placement.GPU == "" {
				t.Errorf("%s was asked for, and the model ran on %v", device, m.Placement)
			}
		} else if !strings.Contains(strings.ToLower(err.Error()), string(device)) {
			t.Errorf("%s: %v", device, err)
		}
	}
}
