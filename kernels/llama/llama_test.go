package llama_test

import (
	"context"
	"errors"
	"math"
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

func load(t *testing.T, path string, o llama.Options) *llama.Model {
	t.Helper()
	m, err := llama.Load(t.Context(), path, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

func logits(t *testing.T, m *llama.Model, fresh bool, prompts ...[]int32) ([][]float32, int) {
	t.Helper()
	out, computed, err := m.Logits(t.Context(), fresh, prompts...)
	if err != nil {
		t.Fatal(err)
	}
	return out, computed
}

// distance is the root mean square difference of two sets of logits.
func distance(a, b []float32) float64 {
	sum := 0.0
	for i := range a {
		sum += float64((a[i] - b[i]) * (a[i] - b[i]))
	}
	return math.Sqrt(sum / float64(len(a)))
}

const (
	story      = "The north greenhouse is watered by a Halden pump, which Brightwater Engineering of Ludlow services every April. The rent of the east field is nine thousand pounds."
	otherStory = "A small boat left the harbour before dawn and drifted south along the cliffs, while the crew mended their nets and argued about the weather and the price of fish."
)

// checkForks compares forked sequences with fresh ones, and with a control whose
// prefix is wrong. Rounding is what a change of batch size alone does to logits.
func checkForks(t *testing.T, m *llama.Model) {
	prefix, wrong := m.Tokenize(story), m.Tokenize(otherStory)
	var prompts, controls [][]int32
	own := 0
	for _, s := range []string{" So the pump is serviced by", " In short, the rent is", " Which month? It is"} {
		tail := m.Tokenize(s)
		prompts, controls, own = append(prompts, slices.Concat(prefix, tail)), append(controls, slices.Concat(wrong, tail)), own+len(tail)
	}
	together, computed := logits(t, m, false, prompts[:2]...)
	later, computedLater := logits(t, m, false, prompts[2])
	if got, want := computed+computedLater, len(prefix)+own; got != want {
		t.Errorf("%d tokens were computed, want the %d shared ones once and %d others", got, len(prefix), own)
	}
	fresh, computed := logits(t, m, true, prompts...)
	if want := 3*len(prefix) + own; computed != want {
		t.Errorf("fresh sequences computed %d tokens, want %d", computed, want)
	}
	control, _ := logits(t, m, true, controls...)

	rounding := 1e-3
	for i, prompt := range prompts {
		rounding = max(rounding, distance(m.LogitsStepwise(t, prompt), fresh[i]))
	}
	for i, forked := range append(together, later...) {
		near, far := distance(forked, fresh[i]), distance(control[i], fresh[i])
		t.Logf("fork %d differs from fresh by %.4f; rounding is %.4f; a wrong prefix differs by %.4f", i, near, rounding, far)
		if near > 2*rounding || far < 4*rounding {
			t.Errorf("fork %d: want at most twice the rounding, and the control at least four times", i)
		}
	}
}

func TestForksEqualFreshSequences(t *testing.T) {
	checkForks(t, load(t, realtest.Generator(t), options()))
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
		replies, err := m.Run(t.Context(), llama.Request{Prompt: slices.Concat(prefix, m.Tokenize(" The pump is serviced by")), Fixed: len(prefix), Max: 2})
		if err != nil || replies[0].Text != " Brightwater" {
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
	files, _ := filepath.Glob(filepath.Join(o.StateDir, "*"))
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
