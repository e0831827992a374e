package encoder

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gloss/gloss/models/internal/onnxgraph"
	"github.com/gloss/gloss/models/internal/onnxgraph/tinymodel"
)

var nliLabels = []string{"contradiction", "ENTAILMENT", "neutral"}

func converted(t *testing.T, kind string, labels ...string) (*tinymodel.Model, string) {
	tinymodel.NeedRuntime(t)
	m, dir := tinymodel.New(t, kind, labels...), t.TempDir()
	must(t, onnxgraph.Convert(t.Context(), m.Dir, dir, false))
	return m, dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// words returns the first n words of the tiny vocabulary, a token each.
func words(n int) string {
	return strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz"[:n], ""), " ")
}

// expect returns the model's true output for texts of so many words.
func expect(m *tinymodel.Model, lengths ...int) []float64 {
	ids, segments := []uint32{2}, []uint32{0}
	for segment, n := range lengths {
		for i := range n {
			ids = append(ids, uint32(4+i))
		}
		ids, segments = append(ids, 3), append(segments, slices.Repeat([]uint32{uint32(segment)}, n+1)...)
	}
	return m.Forward(ids, segments)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

func TestEmbed(t *testing.T) {
	mean := func(column []float64) (m float64) {
		for _, v := range column {
			m += v / float64(len(column))
		}
		return m
	}
	for _, c := range []struct {
		kind, file, settings string
		limit                int
		pool                 func([]float64) float64
	}{
		{"xlm-roberta", "sentence_bert_config.json", `{"max_seq_length": 512}`, 22, mean},
		{"bert", "sentence_bert_config.json", `{"max_seq_length": 12}`, 10, mean},
		{"bert", "1_Pooling/config.json", `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`, 22, func(c []float64) float64 { return c[0] }},
		{"bert", "1_Pooling/config.json", `{"pooling_mode_max_tokens": true}`, 22, slices.Max[[]float64]},
	} {
		m, dir := converted(t, c.kind)
		tinymodel.Write(t, dir, c.file, c.settings)
		e, err := OpenEmbedder(dir, Options{Threads: 1})
		must(t, err)
		defer e.Close()
		if e.Limit() != c.limit || e.Count(words(26)) != 26 {
			t.Errorf("%s: limit %d, count %d", c.settings, e.Limit(), e.Count(words(26)))
		}
		vectors, _, err := e.Embed(t.Context(), []string{words(9), words(26), "", words(8)})
		must(t, err)
		for i, n := range []int{9, c.limit, 0, 8} {
			var columns [tinymodel.Hidden][]float64
			for j, v := range expect(m, n) {
				columns[j%len(columns)] = append(columns[j%len(columns)], v)
			}
			length := 0.0
			for _, column := range columns {
				length = math.Hypot(length, c.pool(column))
			}
			if !slices.EqualFunc(vectors[i], columns[:], func(v float32, column []float64) bool { return near(float64(v), c.pool(column)/length) }) {
				t.Errorf("%s: the vector of %d words is wrong", c.settings, n)
			}
		}
	}
}

func TestUsageAndCancellationOfANestedModel(t *testing.T) {
	_, dir := converted(t, "bert")
	must(t, os.Mkdir(filepath.Join(dir, "onnx"), 0o755))
	for _, name := range []string{"model.onnx", "model.onnx_data"} {
		must(t, os.Rename(filepath.Join(dir, name), filepath.Join(dir, "onnx", name)))
	}
	e, err := OpenEmbedder(dir, Options{})
	must(t, err)
	defer e.Close()
	_, usage, err := e.Embed(t.Context(), []string{words(8), words(7)})
	must(t, err)
	const matrices, attention = 19 * (4*32*32 + 2*32*48), 2 * 32 * (10*10 + 9*9) // multiply-adds in each of two layers
	if want := (Usage{Tokens: 19, FLOPs: 2 * 2 * (matrices + attention)}); usage != want {
		t.Errorf("got %+v, want %+v", usage, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, usage, err := e.Embed(ctx, []string{"a"}); !errors.Is(err, context.Canceled) || usage != (Usage{}) {
		t.Errorf("cancelled: %+v, %v", usage, err)
	}
}

// The tiny models have room for 21 tokens in a pair.

func TestScore(t *testing.T) {
	m, dir := converted(t, "bert", "score")
	c, err := OpenCrossEncoder(dir, Options{Threads: 1})
	must(t, err)
	defer c.Close()
	for _, n := range []struct{ query, passage, keptQuery, keptPassage int }{
		{3, 5, 3, 5}, {0, 0, 0, 0}, {3, 26, 3, 18}, {26, 26, 10, 11}, {26, 4, 17, 4},
	} {
		scores, _, err := c.Score(t.Context(), []Pair{{"z", "z"}, {words(n.query), words(n.passage)}})
		must(t, err)
		if want := expect(m, n.keptQuery, n.keptPassage)[0]; !near(float64(scores[1]), want) {
			t.Errorf("%+v: got %v, want %v", n, scores[1], want)
		}
	}
}

func TestJudge(t *testing.T) {
	m, dir := converted(t, "deberta-v2", nliLabels...)
	j, err := OpenJudge(dir, Options{Threads: 1})
	must(t, err)
	defer j.Close()
	const tooLong = -1
	cases := []struct{ premise, hypothesis, keptPremise int }{
		{26, 15, 6}, {5, 26, tooLong}, {5, 3, 5}, {26, 19, 2}, {26, 20, tooLong}, {1, 20, 1}, {0, 22, tooLong},
	}
	var pairs []Pair
	for _, c := range cases {
		pairs = append(pairs, Pair{words(c.premise), words(c.hypothesis)})
	}
	results, _, err := j.Judge(t.Context(), pairs)
	must(t, err)
	for i, c := range cases {
		got, want := results[i], Entailment{Unjudged: noRoom}
		if c.keptPremise != tooLong {
			l := expect(m, c.keptPremise, c.hypothesis)
			p := func(i int) float64 { return math.Exp(l[i]) / (math.Exp(l[0]) + math.Exp(l[1]) + math.Exp(l[2])) }
			want = Entailment{Contradict: p(0), Entail: p(1), Neutral: p(2)}
		}
		if got.Unjudged != want.Unjudged || !near(got.Entail, want.Entail) || !near(got.Neutral, want.Neutral) || !near(got.Contradict, want.Contradict) {
			t.Errorf("%+v: got %+v, want %+v", c, got, want)
		}
	}
}

func TestWrongKinds(t *testing.T) {
	_, embedder := converted(t, "bert")
	_, scorer := converted(t, "bert", "score")
	_, judge := converted(t, "bert", nliLabels...)
	_, sentiment := converted(t, "bert", "negative", "neutral", "positive")
	for _, dir := range []string{embedder, scorer, judge, sentiment} {
		check := func(suits, role string, model interface{ Close() error }, err error) {
			if dir == suits {
				must(t, err)
				must(t, model.Close())
			} else if err == nil || !strings.Contains(err.Error(), dir+" is not "+role) {
				t.Errorf("as %s: %v", role, err)
			}
		}
		e, err := OpenEmbedder(dir, Options{})
		check(embedder, "an embedder", e, err)
		c, err := OpenCrossEncoder(dir, Options{})
		check(scorer, "a cross-encoder", c, err)
		j, err := OpenJudge(dir, Options{})
		check(judge, "an entailment judge", j, err)
	}
}

func TestBadFolders(t *testing.T) {
	const removed = ""
	for _, c := range []struct{ file, content, want string }{
		{"model.onnx", removed, "name a folder"},
		{"tokenizer.json", removed, "name a folder"},
		{"model.onnx", "<html>", "not an ONNX model"},
		{"model.onnx_data", removed, "incomplete"},
		{"model.onnx_data", "short", "incomplete"},
		{"tokenizer.json", `{"model": {"type": "BPE"}}`, `"BPE"`},
		{"config.json", `{}`, "does not describe"},
		{"config.json", `{"dim": 32, "hidden_dim": 48, "n_layers": 2, "max_position_embeddings": 3}`, "no positions"},
		{"sentence_bert_config.json", `{`, "damaged"},
		{"1_Pooling/config.json", `{"pooling_mode_weightedmean_tokens": true}`, "weightedmean"},
	} {
		_, dir := converted(t, "bert")
		tinymodel.Write(t, dir, c.file, c.content)
		if c.content == removed {
			must(t, os.Remove(filepath.Join(dir, c.file)))
		}
		if _, err := OpenEmbedder(dir, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s as %q: got %v, want %q", c.file, c.content, err, c.want)
		}
	}
}

func TestBatches(t *testing.T) {
	got := batches([]int{30, 10, 0, 200, 31, 10, 32, 11, 30}, 100)
	if want := [][]int{{1, 5, 7}, {0, 8, 4}, {6}, {3}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
