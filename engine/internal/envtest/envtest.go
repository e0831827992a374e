// Package envtest has an env.Env on scripted models and a real index, for testing the logic of
// answering in milliseconds.
package envtest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/gloss/gloss/engine/internal/env"
	"github.com/gloss/gloss/engine/internal/evidence"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/internal/lmtest"
	"github.com/gloss/gloss/internal/match"
	"github.com/gloss/gloss/models"
)

// Models has a scripted generator, and small models that count shared words.
type Models struct {
	Generator, Reranker *lmtest.Model
	Weights             map[string]float64 // of every calibration
	NoJudge, Small      bool
	// English and Premises record the calls to the judge.
	English  []bool
	Premises []string
	mu       sync.Mutex
}

// Calibration implements env.Models.
func (m *Models) Calibration(english bool, basis string) (calibration.Fit, error) {
	return calibration.Fit{Models: calibration.Models{English: english, Basis: basis}, Weights: m.Weights}, nil
}

// OneModel implements env.Models.
func (m *Models) OneModel() bool { return m.Reranker == nil }

// SmallGenerator implements env.Models.
func (m *Models) SmallGenerator() bool { return m.Small }

// Language implements env.Models.
func (m *Models) Language(_ context.Context, role models.Role) (lm.Model, error) {
	if role == models.Reranker && m.Reranker != nil {
		return m.Reranker, nil
	}
	return m.Generator, nil
}

// Score implements env.Models.
func (m *Models) Score(_ context.Context, _ bool, pairs []models.Pair) (scores []float32, _ error) {
	for _, p := range pairs {
		scores = append(scores, float32(6*match.Overlap(p.A, p.B)))
	}
	return scores, nil
}

// Likeness implements env.Models.
func (m *Models) Likeness(ctx context.Context, pairs []models.Pair) ([]float32, error) {
	return m.Score(ctx, true, pairs)
}

// Judge is blind to numbers, as real judges nearly are, and as quick to see a contradiction.
func (m *Models) Judge(_ context.Context, english bool, pairs []models.Pair) (results []models.Entailment, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.English = append(m.English, english)
	for _, p := range pairs {
		m.Premises = append(m.Premises, p.A)
		switch shared := match.Overlap(strings.Join(strings.FieldsFunc(p.B, unicode.IsDigit), ""), p.A); {
		case m.NoJudge:
			results = append(results, models.Entailment{Unjudged: "there is no judge"})
		case shared == 1:
			results = append(results, models.Entailment{Entail: 0.98, Neutral: 0.02})
		case shared > 0.5:
			results = append(results, models.Entailment{Entail: 0.02, Contradict: 0.98})
		default:
			results = append(results, models.Entailment{Entail: 0.02, Neutral: 0.98})
		}
	}
	return results, nil
}

// Lines is what the generator writes at each cue. The zero value plans a lookup, points at the
// first sentence, writes nothing, and says yes to every check.
type Lines struct {
	Plan, Subject, Wanted, Sides, First, Then, Rows, Open, Query string
	// Names lists the words that it takes for names.
	Names []string
	// Point has some words of each sentence that the note points at.
	Point []string
	// Nothing has it say that no sentence answers.
	Nothing                                 bool
	Answer, Short, Annotation, Check, Facts string
}

// At returns the line for a prompt's last turn of the user's, and the cue after it.
func (l Lines) At(user, cue string) string {
	switch last := cue[strings.LastIndex(cue, "\n")+1:]; {
	case strings.HasPrefix(user, "n (number):"):
		return l.Query
	case strings.HasPrefix(user, "Source:") || strings.HasPrefix(user, "Table:") || strings.HasPrefix(user, "原文："):
		return cmp.Or(l.Check, "Yes")
	case strings.Contains(user, "\nSentence: "):
		if slices.ContainsFunc(l.Point, func(words string) bool { return strings.Contains(user, words) }) {
			return "Yes"
		}
		return "No"
	case strings.HasPrefix(user, "Columns:"):
		return cmp.Or(l.Rows, "one")
	case strings.HasPrefix(user, "Asked:"):
		return cmp.Or(l.Open, "whether")
	case last == "" && strings.Contains(user, "\nWords: "):
		for _, name := range l.Names {
			if strings.Contains(user, "\nWords: "+name) {
				return "Yes"
			}
		}
		return "No"
	case last == "Note:" && l.Nothing:
		return " nothing"
	case last == "Note: [":
		return l.pointers(user)
	case last == "-" && l.Sides != "" && strings.HasPrefix(cue, "Wanted:"):
		return l.Sides
	case strings.HasPrefix(last, "Score") && strings.HasSuffix(last, " "):
		return "4"
	default:
		return map[string]string{
			"": cmp.Or(l.Plan, "fact"), "Subject:": l.Subject, "Wanted:": " " + l.Wanted, "First:": l.First, "Then:": l.Then, "Note:": " [",
			"Answer:": l.Answer, "In short:": l.Short, "Short answer:": l.Short, "Score 4:": l.Annotation, "-": l.Facts,
		}[last]
	}
}

func (l Lines) pointers(user string) string {
	written := ""
	for _, words := range l.Point {
		for line := range strings.Lines(user) {
			if number, rest, _ := strings.Cut(line, " "); strings.HasPrefix(line, "[") && strings.Contains(rest, words) {
				written += " " + number
			}
		}
	}
	return cmp.Or(strings.TrimPrefix(written, " ["), "1]")
}

// Saying returns models whose generator writes some lines.
func Saying(l Lines) *Models { return Scripted(l.At) }

// Scripted returns models whose generator follows a script.
func Scripted(script func(user, cue string) string) *Models {
	return &Models{Generator: &lmtest.Model{Script: script}}
}

// Prompts returns the last turn of the user's in each request whose prompt ends with a cue.
func (m *Models) Prompts(cue string) (users []string) {
	for _, batch := range m.Generator.Batches {
		for _, r := range batch {
			if last := r.Prompt[len(r.Prompt)-1].Text; strings.HasSuffix(last, cue) && (cue != "" || last == "") {
				users = append(users, r.Prompt[r.Fixed].Text)
			}
		}
	}
	return users
}

// Index indexes some files, by their names.
func Index(t *testing.T, files map[string]string) *index.View {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	x, err := index.Open(t.TempDir(), index.Options{})
	if err == nil {
		t.Cleanup(func() { x.Close() })
		_, err = x.Add(t.Context(), index.AddRequest{Paths: []string{dir}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return x.View(index.Scope{})
}

// On returns an Env with a trace of its own.
func On(view env.Corpus, m *Models) env.Env {
	return env.Env{View: view, Models: m, Trace: &trace.Trace{Meter: &trace.Meter{}, Emit: func(trace.Event) {}}}
}

// Passage returns one that is in no index.
func Passage(text string) *evidence.Passage {
	return &evidence.Passage{Passage: index.Unindexed(text)}
}

// Stages names those that an Env's work went through.
func Stages(e env.Env) string {
	var names []string
	for _, s := range e.Trace.Stages {
		names = append(names, s.Name)
	}
	return strings.Join(names, " ")
}

// Quotes returns the words that some sentences are cited by.
func Quotes(sentences []evidence.Sentence) (quotes []string) {
	for _, c := range evidence.Cite(sentences) {
		quotes = append(quotes, c.Text())
	}
	return quotes
}

// Nursery is a few documents with a link between two of them.
var Nursery = map[string]string{
	"water.md":  "# Watering\n\nThe north greenhouse is watered by the Halden Pump.",
	"pump.md":   "# Halden Pump\n\nBrightwater services it. Its bolts take 25 Nm.",
	"firms.md":  "# Firms\n\nBrightwater trades from Ludlow.",
	"tunnel.md": "# Tunnels\n\nThe south tunnels are watered by drip lines.",
	"tea.md":    "# 茶苗\n\n茶苗来自安溪。",
}
