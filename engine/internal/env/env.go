// Package env holds what every part of answering is given, and cannot change: the models,
// a view of the index, the prompts and a trace.
package env

import (
	"context"
	"slices"

	"github.com/gloss/gloss/engine/internal/prompt"
	"github.com/gloss/gloss/engine/internal/trace"
	"github.com/gloss/gloss/engine/internal/verify/calibration"
	"github.com/gloss/gloss/index"
	"github.com/gloss/gloss/internal/lm"
	"github.com/gloss/gloss/models"
)

// Models runs the models of a question, loading each when it is first asked for,
// and charges the small ones' work to the trace.
type Models interface {
	Language(context.Context, models.Role) (lm.Model, error)
	// OneModel reports whether the generator is also the reranker.
	OneModel() bool
	// SmallGenerator reports whether it points and checks no better than chance. The
	// cross-encoder and the judge then do so in its place.
	SmallGenerator() bool
	// Score is the cross-encoder, and Judge the entailment model, for English
	// text or for other text.
	Score(ctx context.Context, english bool, pairs []models.Pair) ([]float32, error)
	Judge(ctx context.Context, english bool, pairs []models.Pair) ([]models.Entailment, error)
	// Likeness is the cosine of each pair's vectors, by the English embedder. All have one query.
	Likeness(ctx context.Context, pairs []models.Pair) ([]float32, error)
	// Calibration weighs the checks of the generator and that judge, for claims of some basis.
	Calibration(english bool, basis string) (calibration.Fit, error)
}

// Corpus is where passages come from: an index's View, which documents these methods, or
// a retrieval server.
type Corpus interface {
	Search(context.Context, index.Query) ([]index.Hit, error)
	Named(ctx context.Context, text string) ([]index.Passage, error)
	Around(ctx context.Context, p index.Passage, reach int) (before, after []index.Passage, err error)
	Widen(ctx context.Context, p index.Passage, start, end int) (index.Passage, error)
	PassagesOf(ctx context.Context, document int64) ([]index.Passage, error)
	Sources(ctx context.Context, p index.Passage, start, end int) ([]index.Source, error)
}

// Env is passed by value.
type Env struct {
	Models  Models
	View    Corpus
	Prompts *prompt.Set
	Trace   *trace.Trace
	// Student says that the reranker was trained on what package distill writes.
	Student bool
	// Without lists the optional stages that are left out.
	Without []string
	// Temperature and Seed are those of the Calls that are Sampled.
	Temperature float64
	Seed        uint32
	// Fresh turns the sharing of the KV cache off, to measure what it saves.
	Fresh bool
	// Realm keeps the KV cache of this question's text from those of other realms.
	Realm string
}

// Skips reports whether any of some stages is left out.
func (e Env) Skips(stages ...string) bool {
	return slices.ContainsFunc(stages, func(stage string) bool { return slices.Contains(e.Without, stage) })
}

// Index returns the view, or nil for a retrieval server, which knows nothing of whole documents.
func (e Env) Index() *index.View {
	view, _ := e.View.(*index.View)
	return view
}

// Quiet returns an Env whose work is charged as usual, and is neither announced nor recorded.
func (e Env) Quiet() Env {
	e.Trace = &trace.Trace{Meter: e.Trace.Meter, Deadline: e.Trace.Deadline, Emit: func(trace.Event) {}}
	return e
}
